import type {
  Case,
  CaseSummary,
  Cause,
  Corrections,
  FollowUpFinding,
  Medication,
  Signs,
  SignsFinding,
} from '../../generated/core.js';
import type { NamedPacks } from '../packs-protocol.ts';
import {
  ENGINE_CHOICES,
  ENGINE_NAMES,
  type EngineChoice,
  type EngineName,
  type PhotoHeader,
  type PhotoResult,
  type Timing,
} from '../protocol.ts';
import { Refusal } from '../refusal.ts';
import type { FollowUpInput } from '../work-up-protocol.ts';
import { checkBlob, checkObject, checkText } from './arguments.ts';
import { Bridge, type CallOptions } from './bridge.ts';
import type { Diagnostics } from './diagnostics.ts';
import { type PacksListener, resolvePacks } from './packs.ts';
import { Pool } from './pool.ts';
import { ReportScreener } from './report.ts';
import { workerFiles } from './worker-files.ts';

export interface ScreenerOptions {
  engine?: EngineChoice;
  /** The folder that holds the built site. By default, the one that this script came from. */
  assetsUrl?: string;
  /** Told which engine runs the photo model: once it has loaded, and whenever `auto` moves. */
  onEngine?: (engine: EngineName) => void;
  /** Packs for this screener alone, by task. They come before any that are installed. */
  packs?: NamedPacks;
  /** Told when any screener of this origin installs, chooses or removes a pack. */
  onPacks?: PacksListener;
}

export interface Preview extends PhotoHeader {
  /** A JPEG that any browser shows, whatever the original's format. */
  image: Blob;
  width: number;
  height: number;
}

export interface Network {
  /** The engine that ran last. */
  readonly engine: EngineName;
  /** The network's first output. */
  run(input: Float32Array, options?: CallOptions): Promise<Float32Array>;
  runAll(input: Float32Array, options?: CallOptions): Promise<Float32Array[]>;
  destroy(): void;
}

export function createScreener(options: ScreenerOptions = {}): Promise<Screener> {
  return Promise.resolve().then(() => new Screener(options));
}

/** Everything that KeraScreen computes. The work happens in a worker that this owns. */
export class Screener extends ReportScreener {
  readonly #bridge: Bridge;
  readonly #pool: Pool;
  #networks = 0;

  constructor({ engine = 'auto', assetsUrl, onEngine, packs = {}, onPacks }: ScreenerOptions) {
    if (!ENGINE_CHOICES.includes(engine)) {
      const choices = ENGINE_CHOICES.join(', ');
      throw new Refusal('bad-input', `"${engine}" is not an engine. Use one of: ${choices}.`);
    }
    const { script, moved } = workerFiles(assetsUrl);
    const start = { engine, packs: resolvePacks(packs), moved };
    const bridge = new Bridge(script, start, (name) => onEngine?.(name));
    const pool = new Pool(bridge);
    super(bridge, pool, onPacks);
    this.#pool = pool;
    this.#bridge = bridge;
  }

  /** Downloads and loads the photo model ahead of the first photo. */
  async preparePhotos(options?: CallOptions): Promise<EngineName> {
    return this.#bridge.call('preparePhotos', [], options);
  }

  /** The photo at full size, upright and in sRGB. */
  async decodePhoto(file: Blob, options?: CallOptions): Promise<ImageData> {
    return this.#bridge.call('decodePhoto', [checkBlob(file)], options);
  }

  async previewPhoto(file: Blob, options?: CallOptions & { maxSide?: number }): Promise<Preview> {
    return this.#pool.call('previewPhoto', [checkBlob(file), options?.maxSide ?? 2048], options);
  }

  async analyzePhoto(
    file: Blob,
    options?: CallOptions & { activeKeratitis?: boolean },
  ): Promise<PhotoResult> {
    const isConfirmed = options?.activeKeratitis === true;
    return this.#pool.call('analyzePhoto', [checkBlob(file), isConfirmed], options);
  }

  /** One answer from the causes of several photos of one eye. */
  async combineCauses(causes: Cause[], options?: CallOptions): Promise<Cause> {
    if (!Array.isArray(causes)) throw new Refusal('bad-input', 'Pass the causes as an array.');
    return this.#bridge.call('combineCauses', [causes], options);
  }

  /** The published fungal score. A sign that is missing or null was not assessed. */
  async scoreSigns(
    signs: Signs,
    options?: CallOptions & { localFungalPercent?: number },
  ): Promise<SignsFinding> {
    return this.#bridge.call(
      'scoreSigns',
      [checkObject(signs, 'signs'), options?.localFungalPercent],
      options,
    );
  }

  async parseMedication(
    text: string,
    options?: CallOptions & { corrections?: Corrections },
  ): Promise<Medication> {
    return this.#bridge.call(
      'parseMedication',
      [checkText(text), options?.corrections ?? {}],
      options,
    );
  }

  /** Whether two files show the very same picture, in whatever size or format. */
  async isSamePhoto(first: Blob, second: Blob, options?: CallOptions): Promise<boolean> {
    return this.#bridge.call('isSamePhoto', [checkBlob(first), checkBlob(second)], options);
  }

  /** With a follow-up pack it gives a cause, unless `exclusionsConfirmed` is false. */
  async analyzeFollowUp(
    input: FollowUpInput,
    options?: CallOptions & { exclusionsConfirmed?: boolean; corrections?: Corrections },
  ): Promise<FollowUpFinding> {
    const { first, second, medication, days } = checkObject(input, 'visits');
    const checked = {
      first: checkBlob(first),
      second: checkBlob(second),
      medication: checkText(medication),
      days: typeof days === 'number' ? days : NaN,
    };
    const { exclusionsConfirmed = true, corrections = {} } = options ?? {};
    return this.#bridge.call(
      'analyzeFollowUp',
      [checked, exclusionsConfirmed, corrections],
      options,
    );
  }

  /** Every finding on one eye, with what a cornea specialist would want noticed. */
  async summarizeCase(entered: Case, options?: CallOptions): Promise<CaseSummary> {
    return this.#bridge.call('summarizeCase', [checkObject(entered, 'case')], options);
  }

  /** Versions, the engine, the adapter and timings, for a fault report. No patient data. */
  diagnostics(): Promise<Diagnostics> {
    return this.#bridge.logbook.read();
  }

  /** Times one engine on this device, in a worker of its own. */
  async timeEngine(engine: EngineName, options?: CallOptions): Promise<Timing> {
    if (!ENGINE_NAMES.includes(engine)) {
      const names = ENGINE_NAMES.join(', ');
      throw new Refusal('bad-input', `"${engine}" is not an engine. Use one of: ${names}.`);
    }
    const worker = this.#bridge.sibling();
    return worker.call('timeEngine', [engine], options).finally(() => worker.destroy());
  }

  /** Loads any ONNX model that has one float32 input. */
  async loadNetwork(onnx: Blob, options?: CallOptions): Promise<Network> {
    const id = String(++this.#networks);
    let engine = await this.#bridge.call('loadNetwork', [id, checkBlob(onnx)], options);
    const runAll: Network['runAll'] = async (input, runOptions) => {
      if (!(input instanceof Float32Array)) {
        throw new Refusal('bad-input', "Pass the network's input as a Float32Array.");
      }
      const result = await this.#bridge.call('runNetwork', [id, input], runOptions);
      engine = result.engine;
      return result.outputs;
    };
    return {
      get engine() {
        return engine;
      },
      runAll,
      run: async (input, runOptions) => (await runAll(input, runOptions))[0] as Float32Array,
      // If the worker has gone, so has the network.
      destroy: () => void this.#bridge.call('freeNetwork', [id]).catch(() => undefined),
    };
  }
}
