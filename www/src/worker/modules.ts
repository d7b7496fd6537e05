import { relaxedSimd } from 'wasm-feature-detect';

import coreWasm from '../../generated/core_bg.wasm?asset';
import corePlainWasm from '../../generated/core-plain_bg.wasm?asset';
import learnWasm from '../../generated/learn_bg.wasm?asset';
import rareWasm from '../../generated/rare_bg.wasm?asset';
import reportWasm from '../../generated/report_bg.wasm?asset';
import rtenWasm from '../../generated/rten_bg.wasm?asset';
import wonnxWasm from '../../generated/wonnx_bg.wasm?asset';
import { type Asset, downloadFailed, type Downloads } from './download.ts';
import { once } from './tasks.ts';

export type Core = typeof import('../../generated/core.js');

interface Glue {
  default(source: { module_or_path: BufferSource }): Promise<unknown>;
}

/** The wasm modules, each fetched when it is first needed. */
export class Modules {
  readonly #downloads: Downloads;

  constructor(downloads: Downloads) {
    this.#downloads = downloads;
  }

  /** The tuned engines, the photo formats and the clinical logic. */
  readonly core = once(async (): Promise<Core> => {
    if (await relaxedSimd()) return this.#load(import('../../generated/core.js'), coreWasm);
    // The same source, so the same exports.
    return this.#load(import('../../generated/core-plain.js') as Promise<Core>, corePlainWasm);
  });

  readonly learn = once(() => this.#load(import('../../generated/learn.js'), learnWasm));

  /** DICOM, HEIC, rare kinds of TIFF, workbooks and legacy text encodings. */
  readonly rare = once(() => this.#load(import('../../generated/rare.js'), rareWasm));

  readonly report = once(() => this.#load(import('../../generated/report.js'), reportWasm));

  readonly rten = once(() => this.#load(import('../../generated/rten.js'), rtenWasm));

  readonly wonnx = once(() => this.#load(import('../../generated/wonnx.js'), wonnxWasm));

  async #load<Module extends Glue>(script: Promise<Module>, wasm: Asset): Promise<Module> {
    const [glue, bytes] = await Promise.all([
      script.catch((error: unknown) => Promise.reject(downloadFailed(error))),
      this.#downloads.fetch(wasm),
    ]);
    await glue.default({ module_or_path: bytes });
    return glue;
  }
}
