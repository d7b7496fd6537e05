import { html, nothing, type TemplateResult } from 'lit';
import { ref } from 'lit/directives/ref.js';

import type { Lesion, Verdict } from '../../../generated/core.js';
import { Refusal } from '../../refusal.ts';
import { evidenceLine } from '../evidence.ts';
import { icon, type IconName } from '../icons.ts';
import type { Messages } from '../messages/index.ts';
import { isWorthRetrying, type Photo } from './photo-list.ts';

interface Actions {
  showCard(pack: string): void;
  retry(): void;
}

/** "None seen" gets no tick and no green: it must never read as healthy. */
const LOOKS: Record<Verdict, [tone: string, icon: IconName]> = {
  seen: ['alert', 'alert'],
  unsure: ['caution', 'question'],
  'not-seen': ['neutral', 'dash'],
};

export function headline(
  text: Messages,
  outcome: Photo['outcome'],
  modelIsReady: boolean,
): TemplateResult {
  const badge = (tone: string, name: IconName, words: string): TemplateResult =>
    html`<span class="badge ${tone}">${icon(name)} ${words}</span>`;
  if (!outcome)
    return badge('pending', 'clock', text.finding[modelIsReady ? 'analysing' : 'waiting']);
  if (outcome instanceof Refusal) return badge('refused', 'blocked', text.finding.refused);
  const { verdict } = outcome.lesion;
  return badge(...LOOKS[verdict], text.finding.verdicts[verdict]);
}

export function finding(
  text: Messages,
  outcome: Photo['outcome'],
  modelIsReady: boolean,
  actions: Actions,
): TemplateResult {
  const title = html`<p class="headline">${headline(text, outcome, modelIsReady)}</p>`;
  if (!outcome) return html`<div class="finding" aria-busy="true">${title}</div>`;
  if (outcome instanceof Refusal) {
    return html`
      <div class="finding" data-refusal=${outcome.code}>
        ${title}
        <p>${text.say(outcome.message)}</p>
        ${
          isWorthRetrying(outcome)
            ? html`<button type="button" @click=${() => actions.retry()}>${text.retry}</button>`
            : nothing
        }
      </div>
    `;
  }
  const { lesion, evidence, engine } = outcome;
  return html`
    <div class="finding" data-verdict=${lesion.verdict}>
      ${title}
      <p>${text.finding.advice[lesion.verdict]}</p>
      ${gauge(text, lesion)} ${evidenceLine(text, evidence, (pack) => actions.showCard(pack))}
      <p class="small">${text.finding.ranOn(engine)} · ${evidence.pack} ${evidence.version}</p>
    </div>
  `;
}

/** The probability on a scale that shows where the verdict changes. */
function gauge(text: Messages, { probability, notSeenBelow, seenFrom }: Lesion): TemplateResult {
  // Set through the CSSOM, because a strict CSP forbids style attributes.
  const place = (element?: Element): void => {
    for (const [name, value] of Object.entries({
      probability,
      low: notSeenBelow,
      high: seenFrom,
    })) {
      (element as HTMLElement | undefined)?.style.setProperty(`--${name}`, `${100 * value}%`);
    }
  };
  return html`
    <div class="gauge" ${ref(place)}>
      <p><span>${text.finding.probability}</span> <strong>${text.percent(probability)}</strong></p>
      <div class="scale" aria-hidden="true"></div>
      <p class="small">${text.finding.thresholds(notSeenBelow, seenFrom)}</p>
    </div>
  `;
}
