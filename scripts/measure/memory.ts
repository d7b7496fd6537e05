import type { Page, Worker } from '@playwright/test';

import { patchWorker } from '../../tests/support/site.ts';

declare const memories: WebAssembly.Memory[];

/** Call it before a worker starts, so that `wasmMegabytes` can read that worker. */
export async function watchMemory(page: Page): Promise<void> {
  await patchWorker(page, () => {
    const found: unknown[] = [];
    Object.assign(globalThis, { memories: found });
    const instantiate = WebAssembly.instantiate.bind(WebAssembly);
    Reflect.set(
      WebAssembly,
      'instantiate',
      async (bytes: BufferSource, imports: WebAssembly.Imports) => {
        const result = await instantiate(bytes, imports);
        found.push(result.instance.exports.memory);
        return result;
      },
    );
  });
}

/** Wasm memory never shrinks, so this is also its peak. */
export async function wasmMegabytes(worker: Worker | undefined): Promise<number> {
  const bytes = await worker?.evaluate(() =>
    memories.reduce((sum, { buffer }) => sum + buffer.byteLength, 0),
  );
  return (bytes ?? NaN) / 1e6;
}
