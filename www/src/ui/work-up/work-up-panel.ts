import { html, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';

import type { SameDaySign } from '../../../generated/core.js';
import type { Messages } from '../messages/index.ts';
import { type CaseFile, VISIT_FIELDS, type VisitIndex } from './case-file.ts';
import { CasePart } from './case-part.ts';
import { card, choice, entries, eyeField, flag, textField } from './fields.ts';
import { signsCard } from './signs.ts';

/** The bedside form, beside the summary that follows it as it is filled in. */
export class WorkUpPanel extends CasePart {
  protected override render(): TemplateResult {
    const { text } = this;
    const { file } = this;
    return html`
      <div class="case-heading">
        <div>
          <h2>${text.workUp.title}</h2>
          <p class="small">${text.workUp.scope} <span class="keys">${text.workUp.keys}</span></p>
        </div>
      </div>
      <div class="case-form">
        ${sameDayCard(text, file)}
        ${signsCard(text, file, file.summary && this.evidence(file.summary.signs.evidence))}
        ${examCard(text, file)} ${historyCard(text, file)}
        <kera-screen-medication .file=${file}></kera-screen-medication>
      </div>
      <kera-screen-summary .file=${file} .modelIsReady=${this.modelIsReady}></kera-screen-summary>
    `;
  }
}

export function sizeFields(text: Messages, file: CaseFile, visit: VisitIndex): TemplateResult[] {
  const { sizes, mm } = text.workUp.exam;
  return entries(sizes).map(([size, label]) =>
    textField(text, file, VISIT_FIELDS[visit][size], label, { unit: mm }),
  );
}

function sameDayCard(text: Messages, file: CaseFile): TemplateResult {
  const present = (): SameDaySign[] => file.entered.sameDaySigns ?? [];
  const box = ([sign, label]: [SameDaySign, string]): TemplateResult => {
    const toggle = (event: Event): void => {
      const others = present().filter((it) => it !== sign);
      file.set({
        sameDaySigns: (event.target as HTMLInputElement).checked ? [...others, sign] : others,
      });
    };
    return html`<label
      ><input type="checkbox" .checked=${live(present().includes(sign))} @change=${toggle} />
      ${label}</label
    >`;
  };
  const { title, signs } = text.workUp.sameDay;
  return card('same-day', title, html`<div class="checks">${entries(signs).map(box)}</div>`);
}

function examCard(text: Messages, file: CaseFile): TemplateResult {
  const words = text.workUp.exam;
  return card(
    'exam',
    words.title,
    html`
      ${eyeField(text, file, 'eye')}
      <div class="field-row">
        ${textField(text, file, 'acuity', words.acuity, { kind: 'text', example: words.acuityExample })}
        ${sizeFields(text, file, 0)}
      </div>
      <p class="small">${words.hint}</p>
      <div>
        ${(['cells', 'adjacentLesions', 'nearCentre'] as const).map((name) => flag(text, file, name, words[name]))}
      </div>
    `,
  );
}

function historyCard(text: Messages, file: CaseFile): TemplateResult {
  const words = text.workUp.history;
  const flags = [
    'plantInjury',
    'contactLenses',
    'waterExposure',
    'earlierSteroid',
    'traditionalRemedy',
  ] as const;
  const result = (name: 'smear' | 'culture'): TemplateResult =>
    choice(
      {
        name,
        label: words[name],
        value: file.entered[name],
        onChange: (found) => file.set({ [name]: found }),
      },
      entries(words.results),
      words.notTaken,
    );
  return card(
    'history',
    words.title,
    html`
      <div>${flags.map((name) => flag(text, file, name, words[name]))}</div>
      <div class="field-row">
        ${textField(text, file, 'daysSinceOnset', words.daysSinceOnset)} ${result('smear')}
        ${result('culture')}
      </div>
    `,
  );
}
