import type { PackRole } from '../../generated/core.js';
import { createScreener, type Screener, type ScreenerOptions } from '../api/screener.ts';
import type { EngineName, Progress } from '../protocol.ts';
import { Refusal } from '../refusal.ts';
import { PackShelf } from './models/pack-shelf.ts';

export type ModelState =
  | { phase: 'loading'; progress?: Progress }
  | { phase: 'ready'; engine: EngineName }
  | { phase: 'failed'; refusal: Refusal };

/** The element's screener, and how far its photo model has loaded. */
export class Session {
  model: ModelState = { phase: 'loading' };
  readonly screener: Promise<Screener>;
  readonly shelf: PackShelf;
  readonly #onChange: () => void;

  constructor(
    options: Pick<ScreenerOptions, 'engine' | 'assetsUrl' | 'packs'>,
    onChange: () => void,
    onPackInUse: (role: PackRole) => void,
  ) {
    this.#onChange = onChange;
    this.screener = createScreener({
      ...options,
      onEngine: (running) => this.#set({ phase: 'ready', engine: running }),
      onPacks: (role) => {
        this.shelf.revision++;
        if (role) onPackInUse(role);
        onChange();
      },
    });
    this.shelf = new PackShelf(this.screener, onChange);
    void this.prepare();
  }

  async prepare(): Promise<void> {
    this.#set({ phase: 'loading' });
    try {
      const screener = await this.screener;
      const engine = await screener.preparePhotos({
        onProgress: (progress) => this.#set({ phase: 'loading', progress }),
      });
      this.#set({ phase: 'ready', engine });
    } catch (error) {
      this.#set({ phase: 'failed', refusal: Refusal.from(error) });
    }
    // Last, so that no photo waits for it. An exam tries again, and reports any failure.
    await this.screener.then((it) => it.prepareCorvis()).catch(() => undefined);
  }

  close(): void {
    // A screener that could not be made has been reported by `prepare`.
    this.screener.then((screener) => screener.destroy()).catch(() => undefined);
  }

  #set(model: ModelState): void {
    this.model = model;
    this.#onChange();
  }
}
