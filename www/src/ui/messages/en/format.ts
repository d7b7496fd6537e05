/** Wording that several areas share. */

import type { EngineName } from '../../../protocol.ts';

export const ENGINES: Record<EngineName, string> = {
  cpu: 'CPU',
  webgpu: 'GPU',
  wonnx: 'GPU (wonnx)',
  rten: 'CPU (rten)',
};

/** Never 0% or 100%: no model is that sure. */
export function percent(probability: number): string {
  if (probability < 0.01) return '<1%';
  return probability > 0.99 ? '>99%' : `${Math.round(100 * probability)}%`;
}

export const megabytes = (bytes: number): string => (bytes / 1e6).toFixed(1);

export const count = (many: number, one: string): string =>
  `${many} ${one}${many === 1 ? '' : 's'}`;
