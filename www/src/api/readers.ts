import { Refusal } from '../refusal.ts';
import type { Bridge } from './bridge.ts';

/** Each worker holds the backbone and one decoded photo. */
const MAX_WORKERS = 4;
/** A worker takes about as long to start as this many photos take to read. */
const PHOTOS_WORTH_A_WORKER = 6;

/**
 * Runs `read` on each item, across the screener's own worker and as many more as there are cores.
 * The first failure stops them all. The added workers use the CPU, and end with the work.
 */
export async function acrossWorkers<Item>(
  own: Bridge,
  items: Item[],
  signal: AbortSignal,
  read: (worker: Bridge, item: Item, signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const failure = new AbortController();
  const stop = AbortSignal.any([signal, failure.signal]);
  const queue = items.values();
  const work = async (worker: Bridge): Promise<void> => {
    for (const item of queue) await read(worker, item, stop);
  };

  // First, so that the others find the weights already downloaded.
  await own.call('preparePhotos', [], { signal });
  const wanted = Math.min(
    navigator.hardwareConcurrency,
    MAX_WORKERS,
    items.length / PHOTOS_WORTH_A_WORKER,
  );
  const added = Array.from({ length: wanted - 1 }, () => own.sibling());
  const started = new Set<Promise<void>>([work(own)]);
  for (const worker of added) {
    // One that cannot start, as when memory is short, leaves its share to the others.
    worker.call('preparePhotos', [], { signal: stop }).then(
      () => {
        const working = work(worker);
        working.catch((error: unknown) => failure.abort(error));
        started.add(working);
      },
      () => undefined,
    );
  }
  try {
    // A set's loop also reaches what is added to it on the way.
    for (const working of started) await working;
  } finally {
    failure.abort(new Refusal('engine-unavailable', 'Reading has ended.'));
    for (const worker of added) worker.destroy();
  }
}
