/** Small tools for ordering the worker's asynchronous work. */

/** Runs `load` once for all callers, and again only after it has failed. */
export function once<T>(load: () => Promise<T>): () => Promise<T> {
  let loading: Promise<T> | undefined;
  return () =>
    (loading ??= load().catch((error: unknown) => {
      loading = undefined;
      throw error;
    }));
}

/** Runs tasks one at a time, in the order given. */
export class Queue {
  #last: Promise<unknown> = Promise.resolve();

  run<T>(task: () => T | Promise<T>): Promise<T> {
    const result = this.#last.then(task);
    this.#last = result.catch(() => undefined);
    return result;
  }
}

/** Rejects as soon as `signal` is aborted. */
export async function sleep(milliseconds: number, signal?: AbortSignal): Promise<void> {
  signal?.throwIfAborted();
  await new Promise((resolve) => {
    setTimeout(resolve, milliseconds);
    signal?.addEventListener('abort', resolve);
  });
  signal?.throwIfAborted();
}

/** A panic in an async Rust function never settles its promise; it surfaces as a global error. */
export async function orPanic<T>(work: Promise<T>): Promise<T> {
  const listening = new AbortController();
  const panic = new Promise<never>((_, reject) => {
    const onError = (event: ErrorEvent): void => {
      event.preventDefault();
      reject(new Error(event.message));
    };
    addEventListener('error', onError, { signal: listening.signal });
  });
  try {
    return await Promise.race([work, panic]);
  } finally {
    listening.abort();
  }
}
