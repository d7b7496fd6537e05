import { html, nothing } from 'lit';

import type { PageName } from '../pages.ts';
import type { CaseFile } from './case-file.ts';

/** Only the open panel is in the page: the two share fields, and the case keeps what was entered. */
export function casePanel(panel: PageName, file: CaseFile, modelIsReady: boolean): unknown {
  if (panel === 'work-up')
    return html`<kera-screen-work-up
      .file=${file}
      .modelIsReady=${modelIsReady}
    ></kera-screen-work-up>`;
  if (panel === 'follow-up')
    return html`<kera-screen-follow-up
      .file=${file}
      .modelIsReady=${modelIsReady}
    ></kera-screen-follow-up>`;
  return nothing;
}
