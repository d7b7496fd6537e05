/** What a host page and frame.html say to each other by `postMessage`. */

import type { RefusalCode } from '../generated/core.js';
import type { EventName, HOST_ATTRIBUTES, KeraScreenEventMap } from './ui/widget/contract.ts';

/** None hands back the pictures or the names of files: hiding those is what the frame is for. */
export const FRAME_METHODS = ['addFiles', 'newPatient'] as const;

export type FrameAttributes = Partial<Record<(typeof HOST_ATTRIBUTES)[number], string | null>>;

/** Each gets one `kera-answer` with the same `id`. */
export type ToFrame = { id?: unknown } & (
  | { type: 'kera-set'; attributes: FrameAttributes }
  | { type: 'kera-call'; method: (typeof FRAME_METHODS)[number]; args?: unknown[] }
);

export type FromFrame =
  /** Messages sent before this one are lost. */
  | { type: 'kera-listening' }
  | {
      type: 'kera-answer';
      id: unknown;
      value?: unknown;
      refusal?: { code: RefusalCode; message: string };
    }
  | { [Name in EventName]: { type: Name; detail: KeraScreenEventMap[Name]['detail'] } }[EventName];
