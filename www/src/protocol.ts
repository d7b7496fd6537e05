/** What the page and its worker say to each other. */

import type { Cause, PhotoFinding, RefusalCode } from '../generated/core.js';
import type { CorvisCalls } from './corvis-protocol.ts';
import type { ExampleCalls, NamedPacks, PackCalls } from './packs-protocol.ts';
import type { ReportCalls } from './report-protocol.ts';
import type { TeachCalls } from './teach-protocol.ts';
import type { WorkUpCalls } from './work-up-protocol.ts';

export const ENGINE_CHOICES = ['auto', 'cpu', 'webgpu', 'wonnx'] as const;
export type EngineChoice = (typeof ENGINE_CHOICES)[number];

/** `cpu` and `webgpu` are the tuned engines; `rten` and `wonnx` are their general counterparts. */
export const ENGINE_NAMES = ['cpu', 'webgpu', 'rten', 'wonnx'] as const;
export type EngineName = (typeof ENGINE_NAMES)[number];

/** Bytes of the files that a call is waiting for, or frames of the video that it is reading. */
export interface Progress {
  loaded: number;
  total: number;
}

/** Of one pass through the photo model's larger network, once it is loaded. */
export interface Timing {
  firstMs: number;
  medianMs: number;
  runs: number;
}

/** What a photo's file says of itself. */
export interface PhotoHeader {
  /** A DICOM file's laterality. */
  eye: 'right' | 'left' | null;
  /** Only the first is read. */
  frameCount: number;
}

export interface PhotoResult extends PhotoFinding {
  engine: EngineName;
  /** Needs a cause pack, and the clinician's word that the eye has active keratitis. */
  cause: Cause | null;
}

export interface Calls
  extends CorvisCalls, ExampleCalls, PackCalls, ReportCalls, TeachCalls, WorkUpCalls {
  preparePhotos(): EngineName;
  decodePhoto(file: Blob): ImageData;
  previewPhoto(
    file: Blob,
    maxSide: number,
  ): PhotoHeader & { image: Blob; width: number; height: number };
  analyzePhoto(file: Blob, activeKeratitis: boolean): PhotoResult;
  combineCauses(causes: Cause[]): Cause;
  timeEngine(engine: EngineName): Timing;
  loadNetwork(id: string, onnx: Blob): EngineName;
  runNetwork(id: string, input: Float32Array): { engine: EngineName; outputs: Float32Array[] };
  freeNetwork(id: string): undefined;
}

export type ToWorker =
  | {
      type: 'start';
      engine: EngineChoice;
      packs: NamedPacks;
      moved?: Record<string, string>;
      avoidsGpu?: boolean;
    }
  | { type: 'call'; id: number; name: keyof Calls; args: unknown[] }
  | { type: 'cancel'; id: number };

export type FromWorker =
  | { type: 'result'; id: number; value: unknown }
  /** After a crash the worker's memory cannot be trusted, and it must be replaced. */
  | { type: 'refusal'; id: number; code: RefusalCode; message: string; crashed: boolean }
  | { type: 'progress'; id: number; progress: Progress }
  | { type: 'engine'; engine: EngineName }
  /** Whether `auto` has work on the GPU. */
  | { type: 'gpu'; isBusy: boolean };
