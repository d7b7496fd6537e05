/** What `<kera-screen>` promises its host page. Every detail can be sent by `postMessage`. */

import type {
  CaseSummary,
  Cause,
  Keratoconus,
  RefusalCode,
  TableRow,
} from '../../../generated/core.js';
import type { EngineName, PhotoResult } from '../../protocol.ts';
import type { OneEye } from '../case/eyes.ts';

export interface Input {
  /** Names the input for as long as it is in hand. A later event on it replaces the earlier one. */
  input: string;
  /** Null until someone states it. */
  eye: OneEye | null;
  /** The file's name, if it was the host that passed the file in. */
  name: string | null;
}

export interface EventDetails {
  /** The photo model has loaded, or has moved to another engine. */
  'kera-ready': { engine: EngineName };
  'kera-photo': Input & { result: PhotoResult };
  /** Once the clinician has seen it: of one photo, of all an eye's photos, or of its two visits. */
  'kera-cause': Input & { from: 'photo' | 'eye' | 'visits'; cause: Cause };
  'kera-keratoconus': Input & { keratoconus: Keratoconus };
  'kera-table': Input & { rows: TableRow[] };
  'kera-work-up': Input & { summary: CaseSummary };
  /** Without an `input`, it is about the model or about files that were not taken. */
  'kera-refusal': Partial<Input> & { code: RefusalCode; message: string };
  /** The input was removed or is being analysed again, so its last event no longer holds. */
  'kera-withdrawn': Pick<Input, 'input'>;
  /** Everything about the case was cleared. */
  'kera-cleared': object;
}

export type EventName = keyof EventDetails;

export type KeraScreenEventMap = {
  [Name in EventName]: CustomEvent<EventDetails[Name] & { caseId: string }>;
};

export const EVENT_NAMES = Object.keys({
  'kera-ready': true,
  'kera-photo': true,
  'kera-cause': true,
  'kera-keratoconus': true,
  'kera-table': true,
  'kera-work-up': true,
  'kera-refusal': true,
  'kera-withdrawn': true,
  'kera-cleared': true,
} satisfies Record<EventName, true>) as readonly EventName[];

/** The element's methods that a host may call. */
export const HOST_METHODS = [
  'addFiles',
  'newPatient',
  'getReport',
  'getFhir',
  'getCsv',
  'saveCase',
] as const;

/** The attributes that a host may set. */
export const HOST_ATTRIBUTES = [
  'case-id',
  'modules',
  'page',
  'lang',
  'theme',
  'packs',
  'engine',
] as const;

declare global {
  // eslint-disable-next-line @typescript-eslint/no-empty-object-type -- It merges the two maps.
  interface HTMLElementEventMap extends KeraScreenEventMap {}
}
