import type { Choices, PhotoTask, TableTask } from '../../generated/learn.js';
import { Refusal } from '../refusal.ts';
import {
  type Contest,
  isTableTask,
  TABLE_TASKS,
  type Taught,
  type TeachFile,
  type TestReport,
} from '../teach-protocol.ts';
import { checkObject } from './arguments.ts';
import type { Bridge } from './bridge.ts';
import {
  checkContest,
  checkChoices,
  checkTeachFiles,
  Lesson,
  type LessonInput,
  type ReadOptions,
} from './lesson.ts';
import { PackScreener, type PacksListener } from './packs.ts';
import type { Pool } from './pool.ts';

const PHOTO_TASKS: readonly PhotoTask[] = ['lesion', 'cause', 'follow-up'];

export interface TeachInput extends Choices {
  task: PhotoTask | TableTask;
  files: TeachFile[];
}

export interface TestInput extends Contest, Pick<Choices, 'mapping'> {
  files: TeachFile[];
}

/** The part of a screener that makes packs. */
export class TeachScreener extends PackScreener {
  readonly #bridge: Bridge;
  readonly #pool: Pool;

  constructor(bridge: Bridge, pool: Pool, onPacks: PacksListener | undefined) {
    super(bridge, onPacks);
    this.#bridge = bridge;
    this.#pool = pool;
  }

  /**
   * Reads, fits and tests in one call. Progress counts the photos, or is in percent for a
   * table. The pack is not installed.
   */
  async teach(input: TeachInput, options?: ReadOptions): Promise<Taught> {
    const { task, files, ...choices } = checkObject(input, 'task and files');
    if (isTableTask(task)) {
      return this.#aside((it) =>
        it.call('fitTable', [task, checkTeachFiles(files), checkChoices(choices)], options),
      );
    }
    const lesson = await this.openLesson({ task, files });
    try {
      const { signal } = options ?? {};
      // Reading can only lose photos, so too few names are refused before it.
      const { shortfall } = await lesson.review(choices, { signal });
      if (shortfall) throw new Refusal('too-little-data', shortfall);
      await lesson.read(options);
      return await lesson.fit(choices, { signal });
    } finally {
      lesson.destroy();
    }
  }

  /** Tests a listed pack on labelled cases, alone or against another pack or a reader's answers. */
  async testPack(input: TestInput, options?: ReadOptions): Promise<TestReport> {
    const [contest, files] = [checkContest(input), checkTeachFiles(input.files)];
    const { signal } = options ?? {};
    const task = await this.#bridge.call('planTest', [contest], { signal });
    if (!task) return this.#aside((it) => it.call('testTable', [contest, files], { signal }));
    const lesson = await this.openLesson({ task, files });
    try {
      const choices = { mapping: input.mapping ?? {} };
      // A slip in the mapping is refused here, before the photos are read.
      await lesson.review(choices, { signal });
      await lesson.read(options);
      return await lesson.test(contest, choices, options);
    } finally {
      lesson.destroy();
    }
  }

  /** For teaching step by step: review, read, relabel and fit. Destroy it when done. */
  async openLesson(input: LessonInput): Promise<Lesson> {
    if (!PHOTO_TASKS.includes(checkObject(input, 'task and files').task)) {
      const tasks = `${PHOTO_TASKS.join(', ')}, or in teach() also ${TABLE_TASKS.join(', ')}`;
      throw new Refusal('bad-input', `"${input.task}" is not a task. Use one of: ${tasks}.`);
    }
    const lesson = new Lesson(this.#bridge, this.#pool, input);
    await lesson.review();
    return lesson;
  }

  /** In a worker of its own, so that the screener stays free and a cancel ends the work at once. */
  async #aside<T>(call: (bridge: Bridge) => Promise<T>): Promise<T> {
    const bridge = this.#bridge.sibling();
    try {
      return await call(bridge);
    } finally {
      bridge.destroy();
    }
  }
}
