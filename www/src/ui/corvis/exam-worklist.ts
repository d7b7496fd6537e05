import { html, nothing, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';

import type {
  EyeSummary,
  ListedExam,
  Parameters,
  PatientRow,
  Side,
} from '../../../generated/core.js';
import { Refusal } from '../../refusal.ts';
import type { Messages } from '../messages/index.ts';
import { Part } from '../part.ts';
import type { Listing } from './corvis-list.ts';
import { badge, type Status, STATUSES } from './finding.ts';
import { PAPER_FIELDS } from './forms.ts';
import { type Column, Sorting } from './sorting.ts';

/** One row for each patient, with both eyes. */
export class ExamWorklist extends Part {
  @property({ attribute: false }) listing!: Listing;
  @property({ attribute: false }) selected: number | undefined;
  @property({ attribute: false }) onSelect!: (id: number) => void;
  readonly #sorting = new Sorting(this);

  protected override render(): TemplateResult {
    const words = this.text.corvis;
    const { worklist } = words;
    const byEye = (side: 'right' | 'left'): Column<PatientRow> => [
      worklist.sides[side],
      (row) => this.#rank(eyeOf(row, side) ?? eyeOf(row, 'unknown')),
    ];
    const columns: Column<PatientRow>[] = [
      [worklist.patient, (row) => row.patient],
      byEye('right'),
      byEye('left'),
      [worklist.difference, (row) => (row.difference ? -Math.abs(row.difference.cctUm) : 1)],
    ];
    return html`
      <div class="table-scroll" role="group" tabindex="0" aria-label=${worklist.title}>
        <table>
          <thead>
            <tr>
              ${this.#sorting.headings(columns)}
            </tr>
          </thead>
          <tbody>
            ${this.#sorting.sorted(this.listing.rows, columns).map((row) => this.#row(row))}
          </tbody>
        </table>
      </div>
      <p class="section small">${words.table.caution}</p>
    `;
  }

  #row(row: PatientRow): TemplateResult {
    const unknown = eyeOf(row, 'unknown');
    const eyes = unknown
      ? html`<td colspan="2">${this.#eye(unknown)}</td>`
      : (['right', 'left'] as const).map(
          (side) => html`<td data-side=${side}>${this.#eye(eyeOf(row, side))}</td>`,
        );
    return html`<tr>
      <th scope="row">${row.patient}</th>
      ${eyes}
      <td class="small">${row.difference ? amounts(this.text, row.difference, true) : nothing}</td>
    </tr>`;
  }

  #eye(eye: EyeSummary | undefined): TemplateResult {
    const words = this.text.corvis;
    if (!eye) return html`<span class="small">${words.worklist.none}</span>`;
    const { exams, repeats } = eye;
    const summary =
      repeats &&
      repeats.count > 1 &&
      `${words.worklist.repeats(repeats.count, repeats.agree)}. ${words.worklist.spread}: ${amounts(this.text, repeats.spread)}`;
    return html`${exams.map((it) => this.#exam(it))}
    ${summary ? html`<p class="small">${summary}</p>` : nothing}`;
  }

  #exam(listed: ListedExam): TemplateResult {
    const { text } = this;
    const words = text.corvis;
    const { entry, date, time, keratoconus } = listed;
    const id = this.listing.exams[entry]?.id ?? 0;
    return html`
      <button
        type="button"
        class="quiet listed"
        data-verdict=${keratoconus?.verdict ?? nothing}
        aria-current=${id === this.selected}
        @click=${() => this.onSelect(id)}
      >
        ${badge(text, this.#status(listed))}
        ${keratoconus ? html`<span>${text.percent(keratoconus.probability)}</span>` : nothing}
        <span class="small">${words.worklist.exam(date, time)}</span>
        ${keratoconus?.qualifiers.length ? html`<em class="small">${words.worklist.qualified}</em>` : nothing}
      </button>
    `;
  }

  #status({ entry, keratoconus, refusal }: ListedExam): Status {
    const isRefused =
      refusal !== undefined || this.listing.exams[entry]?.outcome instanceof Refusal;
    return keratoconus?.verdict ?? (isRefused ? 'refused' : 'pending');
  }

  /** Lowest for the eye of most concern. */
  #rank(eye: EyeSummary | undefined): number {
    if (eye?.repeats) return STATUSES.indexOf(eye.repeats.verdict) - eye.repeats.probability / 2;
    return eye?.exams[0] ? STATUSES.indexOf(this.#status(eye.exams[0])) : STATUSES.length;
  }
}

function eyeOf({ eyes }: PatientRow, side: Side): EyeSummary | undefined {
  return eyes.find((it) => it.side === side);
}

function amounts(text: Messages, values: Parameters, isSigned = false): string {
  const words = text.corvis;
  const amount = (field: keyof Parameters): string => {
    const quantity = words.fields[field];
    return `${quantity[0]} ${isSigned && values[field] > 0 ? '+' : ''}${words.amount(values[field], quantity)}`.replaceAll(
      ' ',
      '\u00a0',
    );
  };
  return PAPER_FIELDS.map(amount).join(' · ');
}
