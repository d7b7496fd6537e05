import type { JSHandle, Page } from '@playwright/test';
import type * as Ort from 'onnxruntime-web';

import { DENSENET } from '../../tests/support/densenet.ts';

export const PEER = 'ONNX Runtime Web';

export type Run = (input: Float32Array) => Promise<Float32Array>;

interface Options {
  provider?: 'wasm' | 'webgpu';
  /** More than one needs a cross-origin isolated page. */
  threads?: number;
  model?: string;
}

/** A network on ONNX Runtime Web, fully optimised. By default DenseNet-121 on one thread. */
export function loadPeer(
  page: Page,
  { provider = 'wasm', threads = 1, model = DENSENET }: Options = {},
): Promise<JSHandle<Run>> {
  return page.evaluateHandle(
    async ([provider, threads, model]) => {
      if (threads > 1 && !crossOriginIsolated) throw new Error('the peer would use one thread');
      const weights = fetch(model).then((response) => response.arrayBuffer());
      const ort = (await import(`/peer/ort.${provider}.min.mjs`)) as typeof Ort;
      ort.env.wasm.numThreads = threads;
      const session = await ort.InferenceSession.create(await weights, {
        executionProviders: [provider],
        graphOptimizationLevel: 'all',
      });
      return async (input: Float32Array) => {
        const outputs = await session.run({ input: new ort.Tensor(input, [1, 3, 224, 224]) });
        return Object.values(outputs)[0]?.data as Float32Array;
      };
    },
    [provider, threads, model] as const,
  );
}
