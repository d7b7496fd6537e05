import { html, nothing, type TemplateResult } from 'lit';
import { query, state } from 'lit/decorators.js';

import type { Card, Section, Table } from '../../generated/core.js';
import { Refusal } from '../refusal.ts';
import { dialog } from './dialog.ts';
import { Part } from './part.ts';

/** Shows any pack's card. */
export class CardDialog extends Part {
  @state() private card: Card | Refusal | undefined;
  @query('dialog') private dialog!: HTMLDialogElement;

  async show(card: Promise<Card>): Promise<void> {
    this.card = undefined;
    this.dialog.showModal();
    this.card = await card.catch((error: unknown) => Refusal.from(error));
  }

  protected override render(): TemplateResult {
    const { text } = this;
    const { card } = this;
    if (!card) return dialog(text, text.card.title, html`<p>${text.loading}</p>`);
    if (card instanceof Refusal)
      return dialog(text, text.card.title, html`<p role="alert">${card.message}</p>`);
    return dialog(
      text,
      card.title,
      html`<p class="lead">${card.summary}</p>
        ${card.sections.map(section)}`,
    );
  }
}

function section({ heading, paragraphs, table }: Section): TemplateResult {
  return html`
    <h3>${heading}</h3>
    ${paragraphs.map((paragraph) => html`<p>${paragraph}</p>`)}
    ${table ? figures(table, heading) : nothing}
  `;
}

function figures({ columns, rows }: Table, label: string): TemplateResult {
  return html`
    <div class="table-scroll" role="group" tabindex="0" aria-label=${label}>
      <table>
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
