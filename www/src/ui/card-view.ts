/** A card's sections and figures, for the dialog and for the results of a fit or test. */

import { html, nothing, type TemplateResult } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { unsafeHTML } from 'lit/directives/unsafe-html.js';
import { until } from 'lit/directives/until.js';

import type { Figure, Section, Table } from '../../generated/core.js';
import type { Screener } from '../api/screener.ts';
import { Refusal } from '../refusal.ts';
import type { Messages } from './messages/index.ts';
import { saveFile } from './save-file.ts';

export function cardSection(
  text: Messages,
  screener: Promise<Screener>,
  { heading, paragraphs, table, figures }: Section,
): TemplateResult {
  return html`
    <h3 lang="en">${heading}</h3>
    ${paragraphs.map((paragraph) => html`<p lang="en">${paragraph}</p>`)}
    ${table ? cardTable(table, heading) : nothing}
    ${figures ? cardFigures(text, screener, figures) : nothing}
  `;
}

export function cardFigures(
  text: Messages,
  screener: Promise<Screener>,
  figures: Figure[],
  { canSave } = { canSave: true },
): TemplateResult {
  const draw = async (figure: Figure): Promise<TemplateResult> => {
    const { svg, fileName } = await (await screener).drawFigure(figure);
    const save = (): void => saveFile(new Blob([svg], { type: 'image/svg+xml' }), fileName);
    // Rust writes this markup, and escapes every word that a pack supplies.
    return html`
      ${unsafeHTML(svg)}
      <figcaption class="small">
        <span lang="en">${figure.caption}</span>
        <button
          type="button"
          class="link"
          ?hidden=${!canSave}
          aria-label=${text.card.saveNamed(figure.title)}
          @click=${save}
        >
          ${text.card.saveFigure}
        </button>
      </figcaption>
    `;
  };
  const failure = (error: unknown): TemplateResult =>
    html`<p role="alert">${text.say(Refusal.from(error).message)}</p>`;
  return html`
    <div class="card-figures">
      ${figures.map((it) => html`<figure>${guard([it, text], () => until(draw(it).catch(failure)))}</figure>`)}
    </div>
  `;
}

function cardTable({ columns, rows }: Table, label: string): TemplateResult {
  return html`
    <div class="table-scroll" role="group" tabindex="0" aria-label=${label}>
      <table lang="en">
        <thead>
          <tr>
            ${columns.map((column) => html`<th scope="col">${column}</th>`)}
          </tr>
        </thead>
        <tbody>
          ${rows.map(
            ([first, ...rest]) =>
              html`<tr>
                <th scope="row">${first}</th>
                ${rest.map((cell) => html`<td>${cell}</td>`)}
              </tr>`,
          )}
        </tbody>
      </table>
    </div>
  `;
}
