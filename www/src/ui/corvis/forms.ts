import { html, nothing, type TemplateResult } from 'lit';

import type { Field, History } from '../../../generated/core.js';
import type { Messages } from '../messages/index.ts';

export const PAPER_FIELDS = ['a1TimeMs', 'hcAmplitudeMm', 'cctUm', 'hcRadiusMm'] as const;

/** Text and not `type=number`, which drops a decimal comma without a word in some locales. */
export function numberField(
  name: string,
  label: string,
  { required = false, value }: { required?: boolean; value?: number } = {},
): TemplateResult {
  return html`
    <label class="field">
      ${label}
      <input
        name=${name}
        inputmode="decimal"
        autocomplete="off"
        pattern=" *[0-9]*[.,]?[0-9]+ *"
        value=${value ?? nothing}
        ?required=${required}
      />
    </label>
  `;
}

export function quantityField(text: Messages, field: Field, required = false): TemplateResult {
  const words = text.corvis;
  return numberField(field, words.labelled(words.fields[field]), { required });
}

/** A form's filled number fields, by name. Rust checks that they make a `T`. */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- The fields' names are the caller's.
export function numbersIn<T>(form: EventTarget | null): T {
  const inputs = [...(form as HTMLElement).querySelectorAll<HTMLInputElement>('input[inputmode]')];
  const filled = inputs.filter((it) => it.value.trim() !== '');
  return Object.fromEntries(filled.map((it) => [it.name, Number(it.value.replace(',', '.'))])) as T;
}

export function historyForm(
  text: Messages,
  history: History,
  onChange: (history: History) => void,
): TemplateResult {
  const words = text.corvis;
  const change = ({ currentTarget }: Event): void => {
    const ticked = [
      ...(currentTarget as HTMLElement).querySelectorAll<HTMLInputElement>(':checked'),
    ];
    onChange({
      ...numbersIn<History>(currentTarget),
      ...Object.fromEntries(ticked.map((it) => [it.name, true])),
    });
  };
  return html`
    <fieldset class="eye-history" @change=${change}>
      <legend>${words.history.title}</legend>
      ${Object.entries(words.history.flags).map(
        ([name, label]) =>
          html`<label
            ><input
              type="checkbox"
              name=${name}
              ?checked=${Boolean(history[name as keyof History])}
            />
            ${label}</label
          >`,
      )}
      ${numberField('pressureMmHg', words.history.pressure, { value: history.pressureMmHg })}
    </fieldset>
  `;
}
