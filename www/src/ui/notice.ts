import { html, nothing, type TemplateResult } from 'lit';

import type { Refusal } from '../../generated/core.js';
import { icon } from './icons.ts';

/** A refusal, after an optional lead such as the name of the file, and before any way out. */
export function refusalNotice(
  { code, message }: Refusal,
  lead?: string,
  action?: TemplateResult,
): TemplateResult {
  return html`
    <div class="notice" role="alert" data-refusal=${code}>
      ${icon('alert')}
      <p>${lead ? html`<strong>${lead}</strong>` : nothing} ${message}</p>
      ${action}
    </div>
  `;
}
