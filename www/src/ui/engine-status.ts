import { html, nothing, type TemplateResult } from 'lit';

import { ENGINE_CHOICES, type EngineChoice, type Progress } from '../protocol.ts';
import { icon } from './icons.ts';
import type { Messages } from './messages/index.ts';
import type { ModelState } from './session.ts';

/** The engine selector, beside the name of the engine that is running. */
export function engineControl(
  text: Messages,
  choice: EngineChoice,
  model: ModelState,
  onChoose: (choice: EngineChoice) => void,
): TemplateResult {
  const running = model.phase === 'ready' ? model.engine : undefined;
  const choose = (event: Event): void =>
    onChoose((event.target as HTMLSelectElement).value as EngineChoice);
  return html`
    <div class="engine">
      <span class="engine-state ${model.phase}" role="status" data-engine=${running ?? nothing}>
        ${running ? text.engine.running(running) : text.engine[model.phase === 'failed' ? 'stopped' : 'starting']}
      </span>
      <label>
        <span>${text.engine.label}</span>
        <select @change=${choose}>
          ${ENGINE_CHOICES.map(
            (option) =>
              html`<option value=${option} .selected=${option === choice}>
                ${text.engine.choices[option]}
              </option>`,
          )}
        </select>
      </label>
    </div>
  `;
}

/** Shown only while the model downloads, or after it has failed to load. */
export function modelStatus(
  text: Messages,
  model: ModelState,
  onRetry: () => void,
): TemplateResult | typeof nothing {
  switch (model.phase) {
    case 'ready':
      return nothing;
    case 'loading':
      return downloadBar(text, model.progress);
    case 'failed':
      return html`
        <div class="notice" role="alert">
          ${icon('alert')}
          <p><strong>${text.model.failed}</strong> ${text.say(model.refusal.message)}</p>
          <button type="button" @click=${onRetry}>${text.retry}</button>
        </div>
      `;
  }
}

function downloadBar(text: Messages, progress: Progress | undefined): TemplateResult {
  const arriving = progress && progress.loaded < progress.total ? progress : undefined;
  return html`
    <label class="download">
      <span>${arriving ? text.model.downloading(arriving) : text.model.preparing}</span>
      <progress max=${arriving?.total ?? nothing} value=${arriving?.loaded ?? nothing}></progress>
    </label>
  `;
}
