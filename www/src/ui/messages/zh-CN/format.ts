import type { EngineName } from '../../../protocol.ts';

export { percent } from '../en/format.ts';

export const ENGINES: Record<EngineName, string> = {
  cpu: 'CPU',
  webgpu: 'GPU',
  wonnx: 'GPU（wonnx）',
  rten: 'CPU（rten）',
};

export const listed = (items: (string | false)[]): string => items.filter(Boolean).join('、');
