import { html, nothing, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';

import type { Field, RowFinding, TableRow } from '../../../generated/core.js';
import type { DeviceValues } from '../../corvis-protocol.ts';
import { Refusal } from '../../refusal.ts';
import { evidenceLine } from '../evidence.ts';
import { Part } from '../part.ts';
import { badge, finding, type Status, STATUSES } from './finding.ts';
import { PAPER_FIELDS } from './forms.ts';
import { type Column, Sorting } from './sorting.ts';

const PAGE = 100;

const findingOf = ({ outcome }: TableRow): RowFinding | undefined =>
  'Ok' in outcome ? outcome.Ok : undefined;
const statusOf = (row: TableRow): Status => findingOf(row)?.verdict ?? 'refused';
const valueOf = (row: TableRow, field: Field): number | undefined =>
  row.values.find((it) => it[0] === field)?.[1];

/** The verdicts for a table of device values. */
export class EyesTable extends Part {
  @property({ attribute: false }) outcome: TableRow[] | Refusal | undefined;
  @property({ attribute: false }) onShow!: (values: DeviceValues) => void;
  @state() private shown = PAGE;
  readonly #sorting = new Sorting(this);

  protected override render(): TemplateResult {
    const { text } = this;
    const words = text.corvis;
    const { outcome: rows, shown } = this;
    const showCard = (pack: string): void => this.emit('show-card', pack);
    if (!Array.isArray(rows)) return finding(text, rows, showCard);

    const { table } = words;
    const fields = [...PAPER_FIELDS, 'maxInverseRadius' as const].filter((field) =>
      rows.some((row) => valueOf(row, field)),
    );
    const columns: Column<TableRow>[] = [
      [table.line, (row) => row.line],
      [
        table.verdict,
        (row) => STATUSES.indexOf(statusOf(row)) - (findingOf(row)?.probability ?? 0) / 2,
      ],
      [table.probability, (row) => -(findingOf(row)?.probability ?? -1)],
      ...fields.map((field): Column<TableRow> => [
        words.labelled(words.fields[field]),
        (row) => valueOf(row, field) ?? 0,
      ]),
    ];
    const tally = STATUSES.map(
      (status) => [status, rows.filter((row) => statusOf(row) === status).length] as const,
    );
    const evidence = new Map(
      rows.flatMap((row) => findingOf(row)?.evidence ?? []).map((it) => [it.pack, it]),
    );
    return html`
      <div class="section">
        <p class="tally">
          ${tally.map(([status, count]) => (count > 0 ? html`<span>${badge(text, status)} ${count}</span>` : nothing))}
        </p>
        <p class="small">${table.caution}</p>
        ${[...evidence.values()].map((it) => evidenceLine(text, it, showCard))}
      </div>
      <div class="table-scroll" role="group" tabindex="0" aria-label=${table.verdict}>
        <table>
          <thead>
            <tr>
              ${this.#sorting.headings(columns)}
            </tr>
          </thead>
          <tbody>
            ${this.#sorting
              .sorted(rows, columns)
              .slice(0, shown)
              .map((row) => this.#row(row, fields))}
          </tbody>
        </table>
      </div>
      ${
        rows.length > shown
          ? html`<div class="section">
              <button type="button" @click=${() => (this.shown += PAGE)}>
                ${table.more(rows.length - shown)}
              </button>
            </div>`
          : nothing
      }
    `;
  }

  #row(row: TableRow, fields: Field[]): TemplateResult {
    const { text } = this;
    const words = text.corvis;
    const { line, label, values, outcome } = row;
    const start = html`<th scope="row">${line} <span class="small">${label}</span></th>
      <td>${badge(text, statusOf(row))}</td>`;
    if ('Err' in outcome) {
      return html`<tr data-refusal=${outcome.Err.code}>
        ${start}
        <td colspan=${fields.length + 1}>${this.text.say(outcome.Err.message)}</td>
      </tr>`;
    }
    const cell = (field: Field, value = valueOf(row, field)): TemplateResult =>
      html`<td>${value && words.number(value, words.fields[field])}</td>`;
    return html`<tr data-verdict=${outcome.Ok.verdict}>
      ${start}
      <td>
        ${text.percent(outcome.Ok.probability)}
        <button
          type="button"
          class="link"
          aria-label=${words.table.showLine(line)}
          @click=${() => this.onShow(Object.fromEntries(values))}
        >
          ${words.table.show}
        </button>
      </td>
      ${fields.map((it) => cell(it))}
    </tr>`;
  }
}
