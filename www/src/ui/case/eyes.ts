import { html, nothing, type TemplateResult } from 'lit';

import type { Messages } from '../messages/index.ts';
import { segmented } from '../work-up/fields.ts';

export const EYES = ['right', 'left'] as const;

export type OneEye = (typeof EYES)[number];

/** States an input's eye, which is what makes it part of the patient's case. */
export function eyePicker(
  text: Messages,
  name: string,
  input: { name: string; eye?: OneEye },
  onChange: (eye: OneEye | undefined) => void,
): TemplateResult {
  const label = html`<span class="unseen">${text.patient.eyeOf(input.name)}</span>`;
  return html`<div class="eye-picker" data-eye=${input.eye ?? nothing}>
    ${segmented({ name: `eye-${name}`, label, value: input.eye, onChange }, [
      ...EYES.map((eye): [OneEye, string] => [eye, text.workUp.eyeNames[eye]]),
      [undefined, text.patient.noEye],
    ])}
  </div>`;
}
