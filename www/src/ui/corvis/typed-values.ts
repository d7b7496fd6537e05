import { html, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { property, query, state } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';

import type { Field, History, Keratoconus } from '../../../generated/core.js';
import type { DeviceValues } from '../../corvis-protocol.ts';
import { Refusal } from '../../refusal.ts';
import { EYES, type OneEye } from '../case/eyes.ts';
import { Part } from '../part.ts';
import type { CorvisList } from './corvis-list.ts';
import { finding } from './finding.ts';
import { historyForm, numbersIn, PAPER_FIELDS, quantityField } from './forms.ts';
import { placements } from './placements.ts';

const FURTHER_FIELDS: Field[] = [
  'daRatio1mm',
  'daRatio2mm',
  'integratedRadius',
  'arth',
  'spA1',
  'a1Velocity',
];

/** A verdict from values that the device printed. */
export class TypedValues extends Part {
  @property({ attribute: false }) list!: CorvisList;
  @property({ attribute: false }) packs: symbol | undefined;
  @state() private outcome: Keratoconus | Refusal | undefined;
  /** Counts the eyes entered, so that each starts with an empty history. */
  @state() private eye = 0;
  @query('details') private details!: HTMLDetailsElement;
  @query('form') private form!: HTMLFormElement;
  #history: History = {};
  #work: AbortController | undefined;

  /** Fills the form and assesses it. */
  show(values: DeviceValues): void {
    this.form.reset();
    for (const [field, value] of Object.entries(values))
      (this.form.elements.namedItem(field) as HTMLInputElement).value = String(value);
    this.details.open = true;
    this.form.querySelector('input')?.focus();
    this.#assess();
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (!changed.has('packs') || !this.outcome) return;
    this.#withdraw();
    this.#assess();
  }

  protected override render(): TemplateResult {
    const { text } = this;
    const words = text.corvis;
    const { outcome } = this;
    const { typed } = words;
    const submit = (event: SubmitEvent): void => {
      event.preventDefault();
      this.#assess();
    };
    const reset = (): void => {
      this.#withdraw();
      this.#history = {};
      this.eye++;
    };
    const changeHistory = (history: History): void => {
      this.#history = history;
      if (outcome) this.#assess();
    };
    return html`
      <details class="sheet-card">
        <summary class="section">${typed.title}</summary>
        <div class="split">
          <form class="section" @submit=${submit} @reset=${reset} @input=${() => this.#withdraw()}>
            <div class="fields">
              ${PAPER_FIELDS.map((it) => quantityField(text, it, it !== 'hcRadiusMm'))}
              ${quantityField(text, 'maxInverseRadius')}
            </div>
            <p class="small">${typed.eitherRadius}</p>
            <fieldset class="fields">
              <legend>${typed.further}</legend>
              ${FURTHER_FIELDS.map((it) => quantityField(text, it))}
            </fieldset>
            <div class="actions">
              <button class="primary">${typed.submit}</button>
              <button type="reset">${typed.reset}</button>
            </div>
          </form>
          <div>
            <div aria-live="polite">
              ${outcome ? finding(text, outcome, (pack) => this.emit('show-card', pack)) : nothing}
            </div>
            ${keyed(this.eye, historyForm(text, {}, changeHistory))}
          </div>
        </div>
        ${outcome && !(outcome instanceof Refusal) ? [placements(text, outcome.placements), this.#eyeChoice()] : nothing}
      </details>
    `;
  }

  /** The values move into the case, which leaves the form free for the other eye. */
  #eyeChoice(): TemplateResult {
    const { patient, workUp } = this.text;
    const add = (eye: OneEye): void => {
      const values = numbersIn<DeviceValues>(this.form);
      this.list.setTyped({ eye, values, history: this.#history });
      this.form.reset();
      this.form.querySelector('input')?.focus();
    };
    return html`<div class="section typed-eyes" role="group" aria-labelledby="typed-eyes">
      <p id="typed-eyes">${patient.typed.add}</p>
      ${EYES.map((eye) => html`<button type="button" @click=${() => add(eye)}>${workUp.eyeNames[eye]}</button>`)}
    </div>`;
  }

  /** A verdict must never stand beside values that it was not made from. */
  #withdraw(): void {
    this.#work?.abort();
    this.outcome = undefined;
  }

  #assess(): void {
    this.#work?.abort();
    this.#work = new AbortController();
    const { signal } = this.#work;
    const values = numbersIn<DeviceValues>(this.form);
    void this.list.screener
      ?.then((it) => it.classifyBiomechanics(values, { history: this.#history, signal }))
      .catch((error: unknown) => Refusal.from(error))
      .then((outcome) => signal.aborted || (this.outcome = outcome));
  }
}
