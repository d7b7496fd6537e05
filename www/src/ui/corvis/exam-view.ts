import { html, nothing, type TemplateResult } from 'lit';

import type { Dynamics, ListedExam, Parameters, Scale } from '../../../generated/core.js';
import type { CorvisResult } from '../../corvis-protocol.ts';
import { Refusal } from '../../refusal.ts';
import type { Messages } from '../messages/index.ts';
import { isWorthRetrying } from '../photo/photo-list.ts';
import type { CorvisList, Exam, Listing } from './corvis-list.ts';
import { finding } from './finding.ts';
import { historyForm, numberField, numbersIn, PAPER_FIELDS, quantityField } from './forms.ts';
import { placements } from './placements.ts';
import { plot } from './plot.ts';

/** One exam: its video, its verdict and its measurements. */
export function examView(
  text: Messages,
  exam: Exam,
  list: CorvisList,
  showCard: (pack: string) => void,
): TemplateResult {
  const { outcome } = exam;
  if (outcome instanceof Refusal) {
    return html`
      ${finding(text, outcome, showCard)}
      ${isWorthRetrying(outcome) ? html`<div class="section"><button type="button" @click=${() => list.measure(exam)}>${text.retry}</button></div>` : nothing}
      ${outcome.code === 'bad-input' || exam.scale ? scaleForm(text, exam, list) : nothing}
    `;
  }
  const { listed, sameEye = [] } = locate(exam, list.state.listing) ?? {};
  if (!outcome || !listed) return finding(text, undefined, showCard);
  return html`
    <div class="split">
      <kera-screen-player
        .files=${exam.files}
        .result=${outcome}
        .screener=${list.screener}
      ></kera-screen-player>
      <div>
        ${finding(text, listed.refusal ? Refusal.from(listed.refusal) : listed.keratoconus, showCard)}
        ${historyForm(text, exam.history, (history) => list.setHistory(sameEye, history))}
      </div>
    </div>
    ${listed.keratoconus ? placements(text, listed.keratoconus.placements) : nothing}
    ${dynamics(text, outcome)}
    ${exam.scale ? scaleForm(text, exam, list) : exam.simulated || outcome.conditions.coarse ? nothing : calibrationForm(text, exam, outcome, list)}
  `;
}

/** The exam's place in the worklist, unless that was drawn up before its latest measurement. */
function locate(
  { id, outcome }: Exam,
  listing: Listing | undefined,
): { listed: ListedExam; sameEye: number[] } | undefined {
  for (const { exams } of listing?.rows.flatMap((it) => it.eyes) ?? []) {
    const own = exams.map((it) => listing?.exams[it.entry]);
    const listed = exams[own.findIndex((it) => it?.id === id && it.outcome === outcome)];
    if (listed) return { listed, sameEye: own.flatMap((it) => it?.id ?? []) };
  }
  return undefined;
}

function dynamics(
  text: Messages,
  { dynamics: values, thicknessProfile }: CorvisResult,
): TemplateResult {
  const words = text.corvis;
  return html`
    <section class="section">
      <h4>${words.dynamics.title}</h4>
      <div class="measurements">
        <dl>
          ${Object.entries(words.dynamics.names).map(
            ([key, quantity]) =>
              html`<div>
                <dt>${quantity[0]}</dt>
                <dd>${words.amount(values[key as keyof Dynamics], quantity)}</dd>
              </div>`,
          )}
        </dl>
        ${plot({ title: words.player.thickness, unit: words.player.mm, lines: [thicknessProfile] })}
      </div>
      <p class="small">${words.dynamics.note}</p>
    </section>
  `;
}

function scaleForm(text: Messages, exam: Exam, list: CorvisList): TemplateResult {
  const words = text.corvis;
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    list.measure(exam, numbersIn<Scale>(event.target));
  };
  return html`
    <details class="section" ?open=${Boolean(exam.scale)}>
      <summary>${words.scale.title}</summary>
      <form class="fields" @submit=${submit}>
        ${Object.entries(words.scale.fields).map(([name, label]) => numberField(name, label, { required: true, value: exam.scale?.[name as keyof Scale] }))}
        <button>${words.scale.submit}</button>
      </form>
    </details>
  `;
}

function calibrationForm(
  text: Messages,
  { id, inCalibration }: Exam,
  { measured }: CorvisResult,
  list: CorvisList,
): TemplateResult {
  const words = text.corvis;
  if (inCalibration)
    return html`<p class="section small" role="status">${words.calibration.used}</p>`;
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    const { nextElementSibling: problem } = event.target as HTMLFormElement;
    const button = event.submitter as HTMLButtonElement;
    button.disabled = true;
    list.calibrate(id, measured, numbersIn<Parameters>(event.target)).catch((error: unknown) => {
      problem?.replaceChildren(text.say(Refusal.from(error).message));
      button.disabled = false;
    });
  };
  return html`
    <details class="section">
      <summary>${words.calibration.title}</summary>
      <p class="small">${words.calibration.explanation}</p>
      <form class="fields" @submit=${submit}>
        ${PAPER_FIELDS.map((it) => quantityField(text, it, true))}
        <button>${words.calibration.submit}</button>
      </form>
      <p class="problem" role="alert"></p>
    </details>
  `;
}
