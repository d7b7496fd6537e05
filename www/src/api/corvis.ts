import type {
  History,
  Keratoconus,
  Parameters,
  Routed,
  Scale,
  TableRow,
  WorklistEntry,
} from '../../generated/core.js';
import type { CorvisCalls, CorvisResult, DeviceValues, Footage } from '../corvis-protocol.ts';
import { checkBlob, checkObject, sendableBlobs } from './arguments.ts';
import type { Bridge, CallOptions } from './bridge.ts';
import { readSetting, writeSetting } from './storage.ts';

const CALIBRATION = 'corvis-calibration';

type WithHistory = CallOptions & { history?: History };

/** The part of a screener that deals with the Corvis ST. */
export class CorvisScreener {
  readonly #bridge: Bridge;
  /** The calibration, if the browser would not store it. */
  #unstored: string | undefined;

  constructor(bridge: Bridge) {
    this.#bridge = bridge;
  }

  /** Sorts files by their content into photos, exams and tables of device values. */
  async routeFiles(files: Blob[], options?: CallOptions): Promise<Routed[]> {
    return this.#bridge.call('routeFiles', [await sendableBlobs(files)], options);
  }

  /** Loads the keratoconus packs and warms the tracer, so that the first exam is as quick as any. */
  async prepareCorvis(options?: CallOptions): Promise<void> {
    await this.#bridge.call('prepareCorvis', [], options);
  }

  /** Both surfaces in one frame: for each column, pixels from the top. */
  async traceCornea(
    frame: Blob,
    options?: CallOptions,
  ): Promise<ReturnType<CorvisCalls['traceCornea']>> {
    return this.#bridge.call('traceCornea', [checkBlob(frame)], options);
  }

  /** One exam: a video, a zip, or its stills. A `calibration` is used as it is, and alone. */
  async analyzeCorvis(
    files: Blob[],
    calibration?: Scale,
    options?: WithHistory & { footage?: boolean },
  ): Promise<CorvisResult> {
    return this.#bridge.call(
      'analyzeCorvis',
      [
        await sendableBlobs(files),
        calibration,
        this.#clinic,
        options?.history ?? {},
        options?.footage ?? false,
      ],
      options,
    );
  }

  /** An exam's frames, for playing. */
  async corvisFootage(files: Blob[], options?: CallOptions): Promise<Footage> {
    return this.#bridge.call('corvisFootage', [await sendableBlobs(files)], options);
  }

  /** Groups measured exams by the patient and the eye in their names, and assesses each. */
  async corvisWorklist(
    entries: WorklistEntry[],
    options?: CallOptions,
  ): Promise<ReturnType<CorvisCalls['corvisWorklist']>> {
    return this.#bridge.call('corvisWorklist', [entries, this.#clinic], options);
  }

  /** Adds an exam to the clinic's calibration. Where storage is blocked, it lasts as long as this screener. */
  async calibrateCorvis(
    measured: Parameters,
    printed: Parameters,
    options?: CallOptions,
  ): Promise<void> {
    const clinic = await this.#bridge.call(
      'calibrateCorvis',
      [this.#clinic, measured, printed],
      options,
    );
    this.#unstored = writeSetting(CALIBRATION, clinic) ? undefined : clinic;
  }

  forgetCorvisCalibration(): void {
    writeSetting(CALIBRATION, null);
    this.#unstored = undefined;
  }

  async classifyBiomechanics(values: DeviceValues, options?: WithHistory): Promise<Keratoconus> {
    return this.#bridge.call(
      'classifyBiomechanics',
      [checkObject(values, 'values'), options?.history ?? {}],
      options,
    );
  }

  /** A CSV of device values, one eye to a row. */
  async classifyTable(file: Blob, options?: CallOptions): Promise<TableRow[]> {
    return this.#bridge.call('classifyTable', [checkBlob(file)], options);
  }

  /** An AVI of an eye that does not exist. */
  async simulateCorvis(eye: 'normal' | 'keratoconus', options?: CallOptions): Promise<Blob> {
    return this.#bridge.call('simulateCorvis', [eye === 'keratoconus'], options);
  }

  get #clinic(): string | undefined {
    return this.#unstored ?? readSetting(CALIBRATION) ?? undefined;
  }
}
