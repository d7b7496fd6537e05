import { html, type TemplateResult } from 'lit';

import { icon } from './icons.ts';
import type { Messages } from './messages/index.ts';

/** A modal frame with a title and a close button. Its owner calls `showModal`. */
export function dialog(
  text: Messages,
  title: string,
  body: TemplateResult,
  onClose?: () => void,
): TemplateResult {
  const close = (event: Event): void => (event.target as Element).closest('dialog')?.close();
  return html`
    <dialog aria-label=${title} closedby="any" @close=${onClose}>
      <div class="dialog-bar">
        <h2>${title}</h2>
        <button type="button" class="quiet" aria-label=${text.close} @click=${close}>
          ${icon('close')}
        </button>
      </div>
      <div class="dialog-body">${body}</div>
    </dialog>
  `;
}
