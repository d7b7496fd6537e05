import { storageName } from '../site.ts';
import { Queue } from '../worker/tasks.ts';
import type { Asset } from './asset.ts';
import type { Store } from './store.ts';
import { STALL_MS, type Transfer } from './transfer.ts';
import { hold } from './turns.ts';

const SAVE_EVERY_MS = 2000;

/**
 * Finishes a transfer by way of the store. Tabs and workers that want one file take turns, and each
 * goes on from what the last one saved. The bytes can be used before `kept` has settled.
 */
export async function fetchAndKeep(
  store: Store,
  transfer: Transfer,
  onChange: () => void,
  signal?: AbortSignal,
): Promise<{ kept: Promise<void> }> {
  const { asset, bytes } = transfer;
  const release = await awaitTurn(store, asset, signal);
  const pieces = new Pieces(store, transfer);
  let isWhole: boolean;
  try {
    isWhole = await pieces.restore().catch(() => false);
    onChange();
    if (!isWhole) {
      await transfer.finish(() => {
        pieces.follow();
        onChange();
      }, signal);
    }
  } catch (error) {
    await pieces.save().finally(release);
    throw error;
  }
  const kept = isWhole ? Promise.resolve() : store.put(asset, bytes, transfer.headers);
  return { kept: kept.finally(release) };
}

/** Waits only while the holder gets on, since a phone may have suspended its tab. */
async function awaitTurn(store: Store, asset: Asset, signal?: AbortSignal): Promise<() => void> {
  for (let pieces = 0; ;) {
    const patience = AbortSignal.timeout(STALL_MS);
    try {
      return await hold(storageName(asset.sha256), {
        signal: signal ? AbortSignal.any([signal, patience]) : patience,
      });
    } catch {
      signal?.throwIfAborted();
    }
    const before = pieces;
    pieces = await store.countPieces(asset).catch(() => 0);
    if (pieces === before) return () => undefined;
  }
}

/** Keeps the stored pieces in step with a transfer. A download goes on where they cannot be kept. */
class Pieces {
  readonly #store: Store;
  readonly #transfer: Transfer;
  readonly #writes = new Queue();
  #saved = 0;
  #savedAt = performance.now();

  constructor(store: Store, transfer: Transfer) {
    this.#store = store;
    this.#transfer = transfer;
  }

  /** Gives the transfer what is stored, and returns whether that is the whole, checked file. */
  async restore(): Promise<boolean> {
    const { asset, bytes } = this.#transfer;
    const whole = await this.#store.get(asset);
    let piece = whole ?? (await this.#store.getPiece(asset, 0));
    while (piece) {
      const part = new Uint8Array(await piece.arrayBuffer());
      bytes.set(part, this.#saved);
      this.#saved += part.length;
      piece = await this.#store.getPiece(asset, this.#saved);
    }
    this.#transfer.length = Math.max(this.#transfer.length, this.#saved);
    return whole !== undefined;
  }

  follow(): void {
    if (this.#transfer.length < this.#saved) {
      this.#saved = 0;
      void this.#write(() => this.#store.dropPieces(this.#transfer.asset));
    } else if (performance.now() - this.#savedAt > SAVE_EVERY_MS) {
      void this.save();
    }
  }

  save(): Promise<void> {
    const { asset, bytes, length } = this.#transfer;
    const from = this.#saved;
    // The last piece is never saved, so that a whole file always has a response's headers.
    if (length <= from || length === asset.size) return this.#write(() => undefined);
    const piece = bytes.slice(from, length);
    [this.#saved, this.#savedAt] = [length, performance.now()];
    return this.#write(() => this.#store.putPiece(asset, from, piece));
  }

  #write(task: () => Promise<void> | undefined): Promise<void> {
    return this.#writes.run(task).catch(() => undefined);
  }
}
