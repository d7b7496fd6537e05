import { html, type TemplateResult } from 'lit';

import type { Messages } from '../messages/index.ts';

export type OptionalTask = 'cause' | 'follow-up';

interface Ways {
  teach(): void;
  install(): void;
  example(): void;
}

/** Says that a task has no pack, and shows the ways to one. */
export function noPack(text: Messages, task: OptionalTask, ways: Ways): TemplateResult {
  const words = text.models.noPack;
  return html`
    <div class="no-pack" data-no-pack=${task}>
      <p>${words[task]}</p>
      <div class="actions">
        <button type="button" @click=${() => ways.teach()}>${words.teach}</button>
        <button type="button" @click=${() => ways.install()}>${words.install}</button>
        <button type="button" @click=${() => ways.example()}>${words.example}</button>
      </div>
    </div>
  `;
}
