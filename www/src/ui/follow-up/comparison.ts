/** What the follow-up view and the case summary both say about two visits. */

import { html, type TemplateResult } from 'lit';

import type { FollowUp } from '../../../generated/core.js';
import type { Messages } from '../messages/index.ts';

export function changes(text: Messages, { days, changes: sizes }: FollowUp): TemplateResult {
  const words = text.workUp.followUp;
  const rows = sizes.map(
    ({ of, firstMm, secondMm, changeMm }) => html`
      <tr>
        <th scope="row">${text.workUp.exam.sizes[of]}</th>
        <td>${firstMm}</td>
        <td>${secondMm}</td>
        <td>${words.difference(changeMm)}</td>
      </tr>
    `,
  );
  return html`
    ${days === null ? html`<p class="small">${words.noDates}</p>` : html`<p><strong>${words.apart(days)}</strong></p>`}
    ${
      rows.length === 0
        ? html`<p class="small">${words.noSizes}</p>`
        : html`<table>
            <thead>
              <tr>
                ${words.columns.map((column) => html`<th scope="col">${column}</th>`)}
              </tr>
            </thead>
            <tbody>
              ${rows}
            </tbody>
          </table>`
    }
  `;
}

export function coverage(text: Messages, { coverage: causes }: FollowUp): TemplateResult {
  const words = text.workUp.followUp;
  return html`
    <table class="coverage">
      ${causes.map(
        ({ organism, by }) => html`
          <tr class=${by.length > 0 ? 'counted' : ''}>
            <th scope="row">${words.organisms[organism]}</th>
            <td>${text.sayList(by.join(', ')) || words.uncovered}</td>
          </tr>
        `,
      )}
    </table>
    <p class="small">${words.coverageHint}</p>
  `;
}
