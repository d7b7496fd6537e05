/** The form's controls, each bound to one field of the case. */

import { html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';

import type { Case } from '../../../generated/core.js';
import type { Messages } from '../messages/index.ts';
import type { CaseFile } from './case-file.ts';

/** The fields that can hold a `Value`. */
type Field<Value> = { [Name in keyof Case]-?: Value extends Case[Name] ? Name : never }[keyof Case];

interface Question<Value> {
  name: string;
  label: unknown;
  value: Value;
  onChange: (value: Value) => void;
}

const valueOf = (event: Event): string => (event.target as HTMLInputElement).value;

export function segmented<Value>(
  { name, label, value, onChange }: Question<Value>,
  options: [Value, string][],
  onKey?: (event: KeyboardEvent) => void,
): TemplateResult {
  const option = ([own, words]: [Value, string]): TemplateResult => html`
    <label class=${own === undefined ? 'blank' : nothing}>
      <input
        type="radio"
        name=${name}
        .checked=${live(own === value)}
        @change=${() => onChange(own)}
      />
      ${words}
    </label>
  `;
  return html`
    <div class="question" role="radiogroup" aria-labelledby="ask-${name}" @keydown=${onKey}>
      <span id="ask-${name}">${label}</span>
      <span class="segmented">${options.map(option)}</span>
    </div>
  `;
}

/** Yes, no or unknown. The keys Y and N answer it and move on to the next such question. */
export function yesOrNo(
  text: Messages,
  question: Question<boolean | undefined>,
  { yes, no, unknown } = text.workUp.answers,
): TemplateResult {
  const answerByKey = (event: KeyboardEvent): void => {
    const answer = { y: true, n: false }[event.key.toLowerCase()];
    if (answer === undefined || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    question.onChange(answer);
    const group = event.currentTarget as Element;
    const next = group.nextElementSibling?.querySelector<HTMLElement>('[type=radio]:checked');
    (next ?? group.querySelectorAll('input')[answer ? 0 : 1])?.focus();
  };
  return segmented(
    question,
    [
      [true, yes],
      [false, no],
      [undefined, unknown],
    ],
    answerByKey,
  );
}

export function flag(
  text: Messages,
  file: CaseFile,
  name: Field<boolean | undefined>,
  label: string,
): TemplateResult {
  const value = file.entered[name] as boolean | undefined;
  return yesOrNo(text, { name, label, value, onChange: (answer) => file.set({ [name]: answer }) });
}

export function eyeField(
  text: Messages,
  file: CaseFile,
  name: 'eye' | 'secondEye',
): TemplateResult {
  const { eye: label, eyes, unset } = text.workUp;
  if (name === 'eye' && file.hasFellow && file.eye)
    return html`<p class="question"><span>${label}</span> <strong>${eyes[file.eye]}</strong></p>`;
  return segmented(
    { name, label, value: file.entered[name], onChange: (eye) => file.set({ [name]: eye }) },
    [
      ['right', eyes.right],
      ['left', eyes.left],
      [undefined, unset],
    ],
  );
}

/**
 * Numbers are typed as text and read in Rust, because a number input drops a decimal comma and
 * makes 5 of "0,5".
 */
export function textField(
  text: Messages,
  file: CaseFile,
  name: Field<string>,
  label: string,
  {
    unit = '',
    kind = 'number',
    example = '',
  }: { unit?: string; kind?: 'number' | 'text' | 'date'; example?: string } = {},
): TemplateResult {
  const problem = file.problem(name);
  return html`
    <div class="case-field">
      <label for="field-${name}"
        >${label}${unit && html` <span class="small">${unit}</span>`}</label
      >
      <input
        id="field-${name}"
        type=${kind === 'date' ? 'date' : 'text'}
        inputmode=${kind === 'number' ? 'decimal' : nothing}
        max=${kind === 'date' ? '9999-12-31' : nothing}
        placeholder=${example || nothing}
        autocomplete="off"
        spellcheck="false"
        aria-invalid=${Boolean(problem)}
        aria-describedby="problem-${name}"
        .value=${live(String(file.entered[name] ?? ''))}
        @input=${(event: Event) => file.set({ [name]: valueOf(event) })}
      />
      <p class="problem" id="problem-${name}">${problem && text.say(problem)}</p>
    </div>
  `;
}

/** With `blank`, the first option chooses nothing. */
export function choice<Value extends string>(
  { name, label, value, onChange }: Question<Value | undefined>,
  options: [Value, string][],
  blank?: string,
): TemplateResult {
  const change = (event: Event): void =>
    onChange((valueOf(event) || undefined) as Value | undefined);
  return html`
    <div class="case-field">
      <label for="field-${name}">${label}</label>
      <select id="field-${name}" @change=${change}>
        ${blank && html`<option value="" .selected=${live(!value)}>${blank}</option>`}
        ${options.map(
          ([own, words]) =>
            html`<option value=${own} .selected=${live(own === value)}>${words}</option>`,
        )}
      </select>
    </div>
  `;
}

export function entries<Key extends string, Value>(record: Record<Key, Value>): [Key, Value][] {
  return Object.entries(record) as [Key, Value][];
}

export function card(id: string, title: string, body: unknown): TemplateResult {
  return html`
    <section class="case-card" aria-labelledby="title-${id}">
      <h3 id="title-${id}">${title}</h3>
      ${body}
    </section>
  `;
}
