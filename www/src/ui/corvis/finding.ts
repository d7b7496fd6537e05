import { html, nothing, type TemplateResult } from 'lit';

import type { Keratoconus, KeratoconusVerdict } from '../../../generated/core.js';
import { Refusal } from '../../refusal.ts';
import { evidenceLine } from '../evidence.ts';
import { icon, type IconName } from '../icons.ts';
import type { Messages } from '../messages/index.ts';

export type Status = KeratoconusVerdict | 'refused' | 'pending';

/** In order of concern. "Not suspect" gets no tick and no green: it must never read as clearance. */
const LOOKS: Record<Status, [tone: string, icon: IconName]> = {
  suspect: ['alert', 'alert'],
  borderline: ['caution', 'question'],
  refused: ['refused', 'blocked'],
  'not-suspect': ['neutral', 'dash'],
  pending: ['pending', 'clock'],
};

export const STATUSES = Object.keys(LOOKS) as Status[];

export function badge(text: Messages, status: Status): TemplateResult {
  const { verdicts, measuring } = text.corvis.finding;
  const labels = { ...verdicts, refused: text.finding.refused, pending: measuring };
  const [tone, name] = LOOKS[status];
  return html`<span class="badge ${tone}">${icon(name)} ${labels[status]}</span>`;
}

export function finding(
  text: Messages,
  outcome: Keratoconus | Refusal | undefined,
  showCard: (pack: string) => void,
): TemplateResult {
  const words = text.corvis;
  const title = (status: Status): TemplateResult =>
    html`<p class="headline">${badge(text, status)}</p>`;
  if (!outcome) return html`<div class="finding" aria-busy="true">${title('pending')}</div>`;
  if (outcome instanceof Refusal) {
    return html`<div class="finding" data-refusal=${outcome.code}>
      ${title('refused')}
      <p>${text.say(outcome.message)}</p>
    </div>`;
  }
  const { verdict, qualifiers, unused, missed, evidence } = outcome;
  return html`
    <div class="finding" data-verdict=${verdict}>
      ${title(verdict)}
      ${qualifiers.map((it) => html`<p class="qualifier" data-qualifier=${it}>${icon('alert')} ${words.finding.qualifiers[it]}</p>`)}
      <p>
        ${verdict === 'not-suspect' ? words.finding.notSuspect(missed) : words.finding[verdict]}
      </p>
      ${gauge(text, outcome)}
      ${unused.length > 0 ? html`<p class="small">${words.finding.unused(unused)}</p>` : nothing}
      ${evidenceLine(text, evidence, showCard)}
    </div>
  `;
}

/** The probability and its range, against the threshold. */
function gauge(
  text: Messages,
  { probability, range, threshold, basis }: Keratoconus,
): TemplateResult {
  const words = text.corvis;
  const at = (share: number): string => `${100 * share}%`;
  return html`
    <div class="gauge">
      <p><span>${words.finding.probability}</span> <strong>${text.percent(probability)}</strong></p>
      <svg class="figure" width="100%" height="24" aria-hidden="true">
        <rect class="normal" y="8" width=${at(threshold)} height="8" />
        <rect class="keratoconus" x=${at(threshold)} y="8" width=${at(1 - threshold)} height="8" />
        <line class="rule" x1=${at(threshold)} x2=${at(threshold)} y2="24" />
        <line class="own" x1=${at(range[0])} x2=${at(range[1])} y1="12" y2="12" />
        <circle cx=${at(probability)} cy="12" r="6" />
      </svg>
      <p class="small">${words.finding.range(range, threshold)} ${words.finding.bases[basis]}</p>
    </div>
  `;
}
