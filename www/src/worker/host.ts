import type { Calls, EngineName, Progress } from '../protocol.ts';
import { Refusal } from '../refusal.ts';
import type { Downloads } from './download.ts';
import type { Engines } from './engines/choose.ts';
import type { FollowUpModels } from './follow-up.ts';
import type { Modules } from './modules.ts';
import type { Packs } from './packs/library.ts';
import type { PhotoReader } from './photo-reader.ts';

/** What the worker lends to each group of calls. */
export interface Host {
  downloads: Downloads;
  modules: Modules;
  packs: Packs;
  engines: Engines;
  photos: PhotoReader;
  followUp: FollowUpModels;
  announceEngine(engine: EngineName): void;
  /** Tells the call that `signal` belongs to how far it has come. */
  report(signal: AbortSignal, progress: Progress): void;
}

/** What the models that the host holds are built with. */
export type Tools = Omit<Host, 'photos' | 'followUp'>;

export type Handlers<Names extends keyof Calls = keyof Calls> = {
  [Name in Names]: (
    signal: AbortSignal,
    ...args: Parameters<Calls[Name]>
  ) => Promise<ReturnType<Calls[Name]>>;
};

export async function readFile(file: Blob): Promise<Uint8Array<ArrayBuffer>> {
  try {
    return new Uint8Array(await file.arrayBuffer());
  } catch {
    throw new Refusal(
      'corrupt-file',
      'The file could not be read. If it is a folder, or has moved or changed, choose its files again.',
    );
  }
}
