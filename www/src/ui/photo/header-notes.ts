import { html, nothing, type TemplateResult } from 'lit';

import type { OneEye } from '../case/eyes.ts';
import { icon } from '../icons.ts';
import type { Messages } from '../messages/index.ts';
import type { Photo } from './photo-list.ts';

/**
 * What a photo's file says of itself. Its eye is only offered, because stating an eye adds the photo
 * to this patient's case, and a folder of DICOM files may hold many patients.
 */
export function headerNotes(
  { photos: text }: Messages,
  { header, eye }: Photo,
  setEye: (eye: OneEye) => void,
): TemplateResult {
  const named = header?.eye;
  const offer = (side: OneEye): TemplateResult => html`
    <p class="file-note" data-file-eye=${side} role=${eye ? 'alert' : nothing}>
      ${eye ? icon('alert') : nothing}
      <span>${eye ? text.fileDisagrees[side] : text.fileNames[side]}</span>
      <button type="button" @click=${() => setEye(side)}>${text.useEye[side]}</button>
    </p>
  `;
  return html`
    ${named && named !== eye ? offer(named) : nothing}
    ${
      header && header.frameCount > 1
        ? html`<p class="file-note">${text.firstFrame(header.frameCount)}</p>`
        : nothing
    }
  `;
}
