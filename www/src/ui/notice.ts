import { html, nothing, type TemplateResult } from 'lit';

import type { Refusal } from '../../generated/core.js';
import { icon } from './icons.ts';
import type { Messages } from './messages/index.ts';

/** A refusal, after an optional lead such as the name of the file, and before any way out. */
export function refusalNotice(
  text: Messages,
  { code, message }: Refusal,
  lead?: string,
  action?: TemplateResult,
): TemplateResult {
  return html`
    <div class="notice" role="alert" data-refusal=${code}>
      ${icon('alert')}
      <p>${lead ? html`<strong>${lead}</strong>` : nothing} ${text.say(message)}</p>
      ${action}
    </div>
  `;
}
