import type { Choices, PhotoTask, Refusal as Problem, Review } from '../../generated/learn.js';
import type { Progress } from '../protocol.ts';
import { Refusal } from '../refusal.ts';
import type {
  Analysed,
  Contest,
  Reading,
  Taught,
  TeachFile,
  TestReport,
} from '../teach-protocol.ts';
import { checkBlob, checkObject } from './arguments.ts';
import type { Bridge, CallOptions } from './bridge.ts';
import type { Pool } from './pool.ts';

/** Few enough that copying them to the worker never holds up the page. */
const READINGS_PER_MESSAGE = 250;

/** Enough for the pool to see a batch. */
const PHOTOS_IN_HAND = 32;

export interface LessonInput {
  task: PhotoTask;
  files: TeachFile[];
}

export interface ReadOptions {
  signal?: AbortSignal;
  /** Counts photos. The time left is known once some have been read. */
  onProgress?: (progress: Progress & { secondsLeft?: number }) => void;
}

interface Learner {
  bridge: Bridge;
  /** The files to read, once the worker has opened the lesson. */
  photos: Promise<number[]>;
  /** How many of the readings it has been sent. */
  sent: number;
}

/**
 * A labelled set of photos on its way to a pack. It is fitted in a worker of its own, so that the
 * screener stays free for patients. What was read is kept here, so cancelling a fit loses nothing.
 */
export class Lesson {
  readonly #screener: Bridge;
  readonly #pool: Pool;
  readonly #input: LessonInput;
  readonly #readings: Reading[] = [];
  readonly #ended = new AbortController();
  #learner: Learner | undefined;
  #reading: Promise<unknown> = Promise.resolve();

  constructor(screener: Bridge, pool: Pool, { task, files }: LessonInput) {
    this.#screener = screener;
    this.#pool = pool;
    this.#input = { task, files: checkTeachFiles(files) };
  }

  /** Before `read`, it has only what the names and the table say. */
  async review(choices: Choices = {}, options?: CallOptions): Promise<Review> {
    const bridge = await this.#upToDate(options);
    return bridge.call('reviewLesson', [checkChoices(choices)], options);
  }

  /** Decodes each photo once, and keeps its features. After a cancel it goes on where it stopped. */
  async read(options: ReadOptions = {}): Promise<void> {
    const reading = this.#reading.then(() => this.#readRest(options));
    this.#reading = reading.catch(() => undefined);
    return reading;
  }

  /** Takes over what another lesson has read of the very same Blobs. Call it before `read`. */
  async inherit(earlier: Lesson): Promise<void> {
    const photos = await this.#open().photos;
    const read = new Map(
      earlier.#readings.map(([at, sample]) => [earlier.#input.files[at]?.file, sample]),
    );
    for (const index of photos) {
      const sample = read.get(this.#input.files[index]?.file);
      if (sample) this.#readings.push([index, sample]);
    }
  }

  /** Fits and tests a pack. Progress is in percent. */
  async fit(choices: Choices = {}, options?: CallOptions): Promise<Taught> {
    return this.#longCall(options, (bridge) =>
      bridge.call('fitLesson', [checkChoices(choices)], options),
    );
  }

  /** Tests listed packs of this lesson's task on its photos, which must have been read. */
  async test(contest: Contest, choices: Choices = {}, options?: CallOptions): Promise<TestReport> {
    const { task } = this.#input;
    const checked = checkContest(contest);
    if ((await this.#screener.call('planTest', [checked], options)) !== task)
      throw new Refusal('bad-input', `Choose a ${task} pack for this lesson.`);
    choices = checkChoices(choices);
    const analysed: Analysed[] = [];
    for (const pack of new Set([checked.pack, checked.otherPack ?? checked.pack]))
      analysed.push(...(await this.#analyse(pack, choices, options)));
    return this.#longCall(options, (bridge) =>
      bridge.call('testLesson', [checked, choices, analysed], options),
    );
  }

  /** Ends its workers and forgets the photos. */
  destroy(): void {
    this.#ended.abort(new Refusal('bad-input', 'This lesson was destroyed. Open a new one.'));
    this.#readings.length = 0;
    this.#dropLearner();
  }

  async #longCall<T>(
    options: CallOptions | undefined,
    call: (bridge: Bridge) => Promise<T>,
  ): Promise<T> {
    const bridge = await this.#upToDate(options);
    const { restarts } = bridge.logbook.engine;
    try {
      return await call(bridge);
    } catch (error) {
      // A busy worker hears no message, and one that has crashed has lost the lesson.
      if (options?.signal?.aborted || bridge.logbook.engine.restarts > restarts) {
        this.#dropLearner();
      }
      throw error;
    }
  }

  async #readRest({ signal, onProgress }: ReadOptions): Promise<void> {
    const photos = await this.#open().photos;
    const done = new Set(this.#readings.map(([file]) => file));
    const unread = photos.filter((file) => !done.has(file));
    if (unread.length === 0) return;
    onProgress?.({ loaded: done.size, total: photos.length });

    const failure = new AbortController();
    const stop = AbortSignal.any([this.#ended.signal, failure.signal, ...(signal ? [signal] : [])]);
    // If the model cannot load, that is no photo's fault.
    await this.#screener.call('preparePhotos', [], { signal: stop });
    const [queue, startedAt] = [unread.values(), performance.now()];
    const work = async (): Promise<void> => {
      for (const index of queue) {
        const sample = await this.#sample(index, stop);
        stop.throwIfAborted();
        const loaded = this.#readings.push([index, sample]);
        const each = (performance.now() - startedAt) / 1000 / (loaded - done.size);
        onProgress?.({
          loaded,
          total: photos.length,
          secondsLeft: each * (photos.length - loaded),
        });
      }
    };
    try {
      await Promise.all(Array.from({ length: PHOTOS_IN_HAND }, work));
    } finally {
      failure.abort();
    }
  }

  #sample(index: number, signal: AbortSignal): Promise<Reading[1]> {
    const { file } = this.#input.files[index] as TeachFile;
    return this.#orRefusal(this.#pool.call('samplePhoto', [file], { signal }));
  }

  /** A pack that needs more of a photo than its sample sees it again, as it would a patient's. */
  async #analyse(pack: string, choices: Choices, options: CallOptions = {}): Promise<Analysed[]> {
    const { signal, onProgress } = options;
    const wanted = await (
      await this.#upToDate(options)
    ).call('toAnalyse', [pack, choices], { signal });
    const analysed = [];
    for (const file of wanted) {
      this.#ended.signal.throwIfAborted();
      onProgress?.({ loaded: analysed.length, total: wanted.length });
      const { file: photo } = this.#input.files[file] as TeachFile;
      const finding = await this.#orRefusal(
        this.#screener.call('analyseWith', [pack, photo], { signal }),
      );
      analysed.push({ pack, file, finding });
    }
    return analysed;
  }

  async #orRefusal<T>(call: Promise<T>): Promise<T | Problem> {
    try {
      return await call;
    } catch (error) {
      const isPhotoAtFault = error instanceof Refusal && error.code !== 'download-failed';
      if (!isPhotoAtFault || this.#screener.isDestroyed) throw error;
      return { code: error.code, message: error.message };
    }
  }

  #open(): Learner {
    this.#ended.signal.throwIfAborted();
    if (this.#learner) return this.#learner;
    const bridge = this.#screener.sibling();
    const { task, files } = this.#input;
    const paths = files.map(({ path }) => path);
    // Only the tables go: sending a file costs the page half a millisecond, and there may be 20,000.
    const photos = bridge.call('tablesAmong', [paths]).then((indices) => {
      const tables = indices.map((index) => (files[index] as TeachFile).file);
      return bridge.call('openLesson', [task, paths, tables]);
    });
    photos.catch(() => {
      if (this.#learner?.bridge === bridge) this.#dropLearner();
    });
    return (this.#learner = { bridge, photos, sent: 0 });
  }

  async #upToDate(options: CallOptions | undefined): Promise<Bridge> {
    options?.signal?.throwIfAborted();
    const learner = this.#open();
    await learner.photos;
    // Not those that arrive meanwhile, or a review during reading might never start.
    const count = this.#readings.length;
    while (learner.sent < count) {
      const batch = this.#readings.slice(learner.sent, learner.sent + READINGS_PER_MESSAGE);
      learner.sent += batch.length;
      await learner.bridge.call('addReadings', [batch]);
      this.#ended.signal.throwIfAborted();
    }
    return learner.bridge;
  }

  #dropLearner(): void {
    this.#learner?.bridge.destroy();
    this.#learner = undefined;
  }
}

export function checkTeachFiles(files: TeachFile[]): TeachFile[] {
  const isListed = (it: Partial<TeachFile> | undefined): boolean => typeof it?.path === 'string';
  if (!Array.isArray(files) || !files.every(isListed)) {
    throw new Refusal('bad-input', 'Pass the files as an array of { path, file }.');
  }
  return files.map(({ path, file }) => ({ path, file: checkBlob(file) }));
}

export function checkContest(contest: Contest): Contest {
  const { pack, otherPack, reader } = checkObject(contest, 'pack and files');
  if (typeof pack !== 'string')
    throw new Refusal('bad-input', 'Name the pack by its id in listPacks().');
  return { pack, otherPack, reader: reader && checkBlob(reader) };
}

/** A choice that is undefined was not made, but Rust would take it for a value. */
export function checkChoices(choices: Choices): Choices {
  const entries = Object.entries<unknown>({ ...checkObject(choices, 'choices') });
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}
