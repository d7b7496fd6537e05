import { readFileSync } from 'node:fs';

/** The whole ImageNet classifier, with its convolution weights in half precision. */
export const DENSENET = '/models/densenet121-imagenet.onnx';

/** The input that scripts/train/reference_logits.py gives PyTorch. Runs in the page. */
export function waves(): Float32Array {
  const wave = (_: unknown, index: number) => Math.sin(index / 7) + Math.sin(index / 1500);
  return Float32Array.from({ length: 3 * 224 * 224 }, wave);
}

/** What PyTorch makes of `waves`. */
export const PYTORCH_LOGITS = JSON.parse(
  readFileSync('tests/fixtures/pytorch-logits.json', 'utf8'),
) as number[];
