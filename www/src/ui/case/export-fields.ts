/** What both the report page and "Save case" ask before anything leaves the page. */

import { html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { repeat } from 'lit/directives/repeat.js';

import type { Messages } from '../messages/index.ts';
import type { Workspace } from '../workspace.ts';
import { eyePicker, type OneEye } from './eyes.ts';

/** More than one patient would have. A longer list is a batch, whose eyes are set on its own page. */
const MOST_OFFERED = 8;

export function exportFields(text: Messages, id: string, workspace: Workspace): TemplateResult {
  const words = text.patient;
  const input = (event: Event): HTMLInputElement => event.target as HTMLInputElement;
  return html`
    <div class="case-field">
      <label for="${id}-reference">${words.reference}</label>
      <input
        id="${id}-reference"
        type="text"
        maxlength="80"
        autocomplete="off"
        spellcheck="false"
        .value=${live(workspace.reference)}
        @input=${(event: Event) => workspace.set({ reference: input(event).value })}
      />
    </div>
    <label class="tick">
      <input
        type="checkbox"
        .checked=${live(workspace.withNames)}
        @change=${(event: Event) => workspace.set({ withNames: input(event).checked })}
      />
      <span>${words.withNames} <span class="small">${words.withNamesHint}</span></span>
    </label>
  `;
}

/** The inputs that are left out for want of an eye. `offered` keeps one in view after it gets its eye. */
export function unplaced(
  text: Messages,
  id: string,
  workspace: Workspace,
  offered: Set<string>,
): TemplateResult | typeof nothing {
  const { photos, corvis } = workspace;
  const outsidePhotos = new Set(workspace.exports.record.outside.photos);
  const inputs = [
    ...photos.photos.map((it) => ({
      key: `photo-${it.id}`,
      name: it.file.name,
      eye: it.eye,
      isOutside: outsidePhotos.has(it),
      picture: it.shown?.url,
      setEye: (eye?: OneEye) => photos.setEye(it.id, eye),
    })),
    ...corvis.state.exams.map((it) => ({
      key: `exam-${it.id}`,
      name: it.name,
      eye: it.eye,
      isOutside: !it.eye,
      picture: undefined,
      setEye: (eye?: OneEye) => corvis.setEye(it.id, eye),
    })),
  ];
  const outside = inputs.filter((it) => it.isOutside);
  if (outside.length <= MOST_OFFERED) for (const { key } of outside) offered.add(key);
  const shown = inputs.filter((it) => offered.has(it.key));
  if (outside.length + shown.length === 0) return nothing;
  const words = text.patient.unplaced;
  const row = (input: (typeof inputs)[number]): TemplateResult =>
    html`<li>
      ${input.picture && html`<img src=${input.picture} alt="" />`}
      <span>${input.name}</span>
      ${eyePicker(text, `${id}-${input.key}`, input, input.setEye)}
    </li>`;
  return html`
    <div class="unplaced">
      <p role="status">
        <strong>${words.title(outside.length)}</strong>
        ${outside.length > MOST_OFFERED ? words.batch : outside.length > 0 ? words.advice : nothing}
      </p>
      ${
        shown.length > 0
          ? html`<ul>
              ${repeat(shown, (it) => it.key, row)}
            </ul>`
          : nothing
      }
    </div>
  `;
}
