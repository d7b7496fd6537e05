import { html, nothing, svg, type TemplateResult } from 'lit';

import type { Placement } from '../../../generated/core.js';
import type { Messages } from '../messages/index.ts';

const GROUPS = ['normal', 'keratoconus'] as const;

/** Each value on the distributions of normal and keratoconic eyes. */
export function placements(text: Messages, all: Placement[]): TemplateResult {
  const words = text.corvis;
  return html`
    <section class="section">
      <h4>${words.placements.title}</h4>
      <div class="placements">${all.map((it) => placement(text, it))}</div>
      <p class="small">${words.placements.key}</p>
    </section>
  `;
}

function placement(text: Messages, placed: Placement): TemplateResult {
  const words = text.corvis;
  const { field, value, range, beyondTraining } = placed;
  const quantity = words.fields[field];
  const all = [...range, ...placed.normal, ...placed.keratoconus];
  const [low, high] = [Math.min(...all), Math.max(...all)];
  const width = (from: number, to: number): string => `${(100 * (to - from)) / (high - low)}%`;
  const at = (it: number): string => width(low, it);
  const box = (group: (typeof GROUPS)[number], index: number): TemplateResult => {
    const [least, lower, median, upper, most] = placed[group];
    const y = 14 + 22 * index;
    return svg`
      <line class="rule" x1=${at(least)} x2=${at(most)} y1=${y} y2=${y} />
      <rect class=${group} x=${at(lower)} width=${width(lower, upper)} y=${y - 6} height="12" rx="2" />
      <line class="rule" x1=${at(median)} x2=${at(median)} y1=${y - 6} y2=${y + 6} />`;
  };
  const description = GROUPS.map((group) => {
    const [least = '', , , , most = ''] = placed[group].map((it) => words.amount(it, quantity));
    return words.placements.describe(words.placements.groups[group], least, most);
  });
  return html`
    <div class="placement" data-field=${field}>
      <p>
        <span
          >${quantity[0]}
          ${beyondTraining ? html`<em>${words.placements.beyond}</em>` : nothing}</span
        >
        <strong>${words.amount(value, quantity)}</strong>
      </p>
      <div class="small" aria-hidden="true">
        ${GROUPS.map((it) => html`<div>${words.placements.groups[it]}</div>`)}
      </div>
      <svg class="figure" width="100%" height="66" role="img" aria-label=${description.join(' ')}>
        <rect class="doubt" x=${at(range[0])} width=${width(...range)} height="50" />
        ${GROUPS.map(box)}
        <line class="own" x1=${at(value)} x2=${at(value)} y2="50" />
        <text y="64">${words.number(low, quantity)}</text>
        <text x="100%" y="64" text-anchor="end">${words.number(high, quantity)}</text>
      </svg>
    </div>
  `;
}
