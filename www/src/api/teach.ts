import type { Choices, PhotoTask } from '../../generated/learn.js';
import { Refusal } from '../refusal.ts';
import type { Taught, TeachFile } from '../teach-protocol.ts';
import { checkObject } from './arguments.ts';
import type { Bridge } from './bridge.ts';
import { Lesson, type LessonInput, type ReadOptions } from './lesson.ts';
import { PackScreener, type PacksListener } from './packs.ts';

const PHOTO_TASKS: readonly PhotoTask[] = ['lesion', 'cause', 'follow-up'];

export interface TeachInput extends Choices {
  task: PhotoTask;
  files: TeachFile[];
}

/** The part of a screener that makes packs. */
export class TeachScreener extends PackScreener {
  readonly #bridge: Bridge;

  constructor(bridge: Bridge, onPacks: PacksListener | undefined) {
    super(bridge, onPacks);
    this.#bridge = bridge;
  }

  /** Reads, fits and tests in one call. Progress counts the photos. The pack is not installed. */
  async teach(input: TeachInput, options?: ReadOptions): Promise<Taught> {
    const { task, files, ...choices } = checkObject(input, 'task and files');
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

  /** For teaching step by step: review, read, relabel and fit. Destroy it when done. */
  async openLesson(input: LessonInput): Promise<Lesson> {
    if (!PHOTO_TASKS.includes(checkObject(input, 'task and files').task)) {
      const tasks = PHOTO_TASKS.join(', ');
      throw new Refusal('bad-input', `"${input.task}" is not a task. Use one of: ${tasks}.`);
    }
    const lesson = new Lesson(this.#bridge, input);
    await lesson.review();
    return lesson;
  }
}
