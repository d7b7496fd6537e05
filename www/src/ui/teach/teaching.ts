import type { Choices, Review } from '../../../generated/learn.js';
import type { Lesson, ReadOptions } from '../../api/lesson.ts';
import type { Screener } from '../../api/screener.ts';
import type { Task } from '../../packs-protocol.ts';
import { Refusal } from '../../refusal.ts';
import { isTableTask, type Taught, type TeachFile } from '../../teach-protocol.ts';

export type Work = 'listing' | 'reading' | 'fitting' | 'installing';

type LessonProgress = Parameters<Required<ReadOptions>['onProgress']>[0];

/** One pack on its way from labelled files to being installed. */
export class Teaching {
  task: Task = 'cause';
  files: TeachFile[] = [];
  choices: Choices = {};
  review: Review | undefined;
  /** How many dropped folders are still yielding their files. */
  arrivals = 0;
  /** Whether the browser failed to list the last drop. */
  isUnreadable = false;
  work: Work | undefined;
  progress: LessonProgress | undefined;
  failure: { work: Work; refusal: Refusal } | undefined;
  result: { taught: Taught; choices: Choices; isInstalled: boolean } | undefined;

  readonly #onChange: () => void;
  #screener: Promise<Screener> | undefined;
  #lesson: Lesson | undefined;
  /** Kept until the next lesson has opened, so that no photo is read twice. */
  #earlier: Lesson | undefined;
  #running = new AbortController();
  #cleared = new AbortController();

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  /** A lesson ends with its screener, but what was read and fitted stays. */
  use(screener: Promise<Screener>): void {
    if (screener === this.#screener) return;
    this.#screener = screener;
    if (this.files.length > 0) void this.#open();
  }

  setTask(task: Task): void {
    if (task === this.task) return;
    this.task = task;
    this.choices = { ...this.choices, mapping: {} };
    this.result = undefined;
    void this.#open();
  }

  /** Adds to the files in hand, so that classes and a table may be brought one at a time. */
  async add(coming: Promise<TeachFile[]>): Promise<void> {
    const { signal } = this.#cleared;
    this.arrivals++;
    this.#onChange();
    const added = await coming.catch(() => undefined);
    this.arrivals--;
    this.#onChange();
    if (signal.aborted || added?.length === 0) return;
    this.isUnreadable = !added;
    if (!added) return;
    // A table task takes one table, so a second replaces the first.
    const kept = isTableTask(this.task) ? [] : this.files;
    this.files = [...new Map([...kept, ...added].map((it) => [it.path, it])).values()];
    this.result = undefined;
    await this.#open();
  }

  choose(change: Choices): void {
    const choices = (this.choices = { ...this.choices, ...change });
    this.#onChange();
    if (change.mapping) void this.#refresh(choices);
  }

  async read(): Promise<void> {
    await this.#run('reading', (options) => this.#lesson?.read(options));
    // Also after a cancel, to show how far it came.
    await this.#refresh(this.choices);
  }

  async fit(): Promise<void> {
    const { task, files, choices } = this;
    await this.#run('fitting', async (options, screener) => {
      const taught = await (this.#lesson?.fit(choices, options) ??
        screener.teach({ task, files, ...choices }, options));
      if (!options.signal.aborted) this.result = { taught, choices, isInstalled: false };
    });
  }

  async install(): Promise<void> {
    const { result } = this;
    if (!result) return;
    await this.#run('installing', async (_options, screener) => {
      await screener.installPack(result.taught.pack);
      result.isInstalled = true;
    });
  }

  cancel(): void {
    this.#running.abort();
    this.work = this.progress = undefined;
    this.#onChange();
  }

  clear(): void {
    this.#cleared.abort();
    this.#cleared = new AbortController();
    (this.#lesson ?? this.#earlier)?.destroy();
    this.#lesson = this.#earlier = this.review = undefined;
    this.isUnreadable = false;
    [this.files, this.choices, this.result, this.failure] = [[], {}, undefined, undefined];
    this.cancel();
  }

  #open(): Promise<void> {
    this.#earlier ??= this.#lesson;
    this.#lesson = this.review = undefined;
    return this.#run('listing', async ({ signal }, screener) => {
      const { task, files } = this;
      if (signal.aborted || files.length === 0 || isTableTask(task)) return;
      const lesson = await screener.openLesson({ task, files });
      try {
        if (this.#earlier) await lesson.inherit(this.#earlier);
        const review = await lesson.review(this.choices);
        signal.throwIfAborted();
        this.#earlier?.destroy();
        [this.#lesson, this.#earlier, this.review] = [lesson, undefined, review];
      } catch (error) {
        lesson.destroy();
        throw error;
      }
    });
  }

  async #refresh(choices: Choices): Promise<void> {
    const lesson = this.#lesson;
    const review = await lesson?.review(choices).catch((error: unknown) => Refusal.from(error));
    if (lesson !== this.#lesson || choices.mapping !== this.choices.mapping) return;
    if (review instanceof Refusal) this.failure = { work: 'listing', refusal: review };
    else this.review = review;
    this.#onChange();
  }

  /** One piece of work at a time: a new one cancels the last. */
  async #run(
    work: Work,
    run: (
      options: { signal: AbortSignal; onProgress: (progress: LessonProgress) => void },
      screener: Screener,
    ) => Promise<unknown> | undefined,
  ): Promise<void> {
    if (!this.#screener) return;
    this.#running.abort();
    const { signal } = (this.#running = new AbortController());
    [this.work, this.progress, this.failure] = [work, undefined, undefined];
    this.#onChange();
    const onProgress = (progress: LessonProgress): void => {
      if (signal.aborted) return;
      this.progress = progress;
      this.#onChange();
    };
    try {
      await run({ signal, onProgress }, await this.#screener);
    } catch (error) {
      if (!signal.aborted) this.failure = { work, refusal: Refusal.from(error) };
    }
    if (!signal.aborted) this.cancel();
  }
}
