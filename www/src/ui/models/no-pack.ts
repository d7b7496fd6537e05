import { html, type TemplateResult } from 'lit';

import type { Messages } from '../messages/index.ts';
import type { Emit } from '../part.ts';

/** The tasks that have nothing built in. */
export type OptionalTask = 'cause' | 'follow-up';

/** Says that a task has no pack, and shows the ways to one. */
export function noPack(text: Messages, task: OptionalTask, emit: Emit): TemplateResult {
  const words = text.models.noPack;
  return html`
    <div class="no-pack" data-no-pack=${task}>
      <p>${words[task]}</p>
      <div class="actions">
        <button type="button" data-needs="teach" @click=${() => emit('teach', task)}>
          ${words.teach}
        </button>
        <button type="button" data-needs="models" @click=${() => emit('choose-files', undefined)}>
          ${words.install}
        </button>
        <button type="button" @click=${() => emit('cause-example', task)}>${words.example}</button>
      </div>
    </div>
  `;
}
