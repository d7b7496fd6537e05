import type { Asset } from '../download/asset.ts';
import { fetchAndKeep } from '../download/keep.ts';
import { Store } from '../download/store.ts';
import { Transfer } from '../download/transfer.ts';
import { claimLink } from '../download/turns.ts';
import type { Progress } from '../protocol.ts';
import { SITE_FOLDER } from '../site.ts';
import { sleep } from './tasks.ts';

export type { Asset } from '../download/asset.ts';
export { downloadFailed } from '../download/transfer.ts';

const REPORT_EVERY_MS = 50;
/** A file this large is weights. It waits for the code, which is of use without it. */
const LARGE_BYTES = 4e6;

/** Fetches the site's own files, and reports overlapping downloads as one. */
export class Downloads {
  readonly #onProgress: (progress: Progress) => void;
  readonly #moved: Record<string, string>;
  /** By hash. What a failed download brought is kept for the next try. */
  readonly #interrupted = new Map<string, Transfer>();
  readonly #active = new Map<Transfer, Promise<void>>();
  #finishedBytes = 0;
  #reportedAt = -Infinity;

  /** `moved` gives, by hash, the addresses of the files that a bundler has moved. */
  constructor(onProgress: (progress: Progress) => void, moved: Record<string, string> = {}) {
    this.#onProgress = onProgress;
    this.#moved = moved;
  }

  async fetch(asset: Asset): Promise<Uint8Array<ArrayBuffer>> {
    const bytes = await this.#bytesOf(asset);
    if (!asset.isGzipped) return bytes;
    const unpacked = new Response(bytes).body?.pipeThrough(new DecompressionStream('gzip'));
    return new Uint8Array(await new Response(unpacked).arrayBuffer());
  }

  async #bytesOf(asset: Asset): Promise<Uint8Array<ArrayBuffer>> {
    const { sha256 } = asset;
    const store = await Store.find(SITE_FOLDER);
    const stored = await store
      ?.get(asset)
      .then((response) => response?.arrayBuffer())
      .catch(() => undefined);
    if (stored) return new Uint8Array(stored);

    const transfer =
      this.#interrupted.get(sha256) ??
      new Transfer({ ...asset, url: this.#moved[sha256] ?? asset.url });
    this.#interrupted.delete(sha256);
    if (this.#active.size === 0) this.#finishedBytes = 0;
    const download = this.#download(transfer, store);
    if (store) claimLink(download);
    this.#active.set(transfer, download);
    this.#report();
    try {
      await download;
      this.#finishedBytes += asset.size;
      return transfer.bytes;
    } catch (error) {
      this.#interrupted.set(sha256, transfer);
      throw error;
    } finally {
      this.#active.delete(transfer);
    }
  }

  async #download(transfer: Transfer, store: Store | undefined): Promise<void> {
    if (transfer.asset.size > LARGE_BYTES) {
      // Lets the files that the same call needs be asked for.
      await sleep(10);
      const smaller = [...this.#active].filter(([other]) => other.asset.size <= LARGE_BYTES);
      await Promise.allSettled(smaller.map(([, download]) => download));
    }
    const onChange = (): void => {
      const isDone = transfer.length === transfer.asset.size;
      if (isDone || performance.now() - this.#reportedAt > REPORT_EVERY_MS) this.#report();
    };
    if (!store) return transfer.finish(onChange);
    const { kept } = await fetchAndKeep(store, transfer, onChange);
    // Full storage costs the offline copy, and never the answer.
    kept.catch(() => undefined);
  }

  #report(): void {
    const progress = { loaded: this.#finishedBytes, total: this.#finishedBytes };
    for (const { length, asset } of this.#active.keys()) {
      progress.loaded += length;
      progress.total += asset.size;
    }
    this.#reportedAt = performance.now();
    this.#onProgress(progress);
  }
}
