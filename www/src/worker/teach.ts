/** The calls that read a lesson's photos, and those that hold and fit the lesson. */

import type { Lesson } from '../../generated/learn.js';
import { Refusal } from '../refusal.ts';
import type { TeachCalls } from '../teach-protocol.ts';
import { type Handlers, type Host, readFile } from './host.ts';
import { Queue } from './tasks.ts';

export function teachCalls(host: Host): Handlers<keyof TeachCalls> {
  const queue = new Queue();
  let opened: Lesson | undefined;

  function withLesson<T>(use: (lesson: Lesson) => T | Promise<T>): Promise<T> {
    return queue.run(() => {
      if (opened) return use(opened);
      throw new Refusal('too-large', 'Teaching ran out of memory. Try again with fewer photos.');
    });
  }

  return {
    samplePhoto: (signal, file) => host.photos.sample(signal, file),

    openLesson: (_signal, task, files) =>
      queue.run(async () => {
        const { Lesson } = await host.modules.learn();
        const paths = files.map((it) => it.path);
        const tables = [];
        for (const index of Lesson.tablesAmong(paths)) {
          const file = files[index]?.file as Blob;
          Lesson.checkTableSize(file.size);
          tables.push(await readFile(file));
        }
        opened = new Lesson(task, paths, tables);
        return [...opened.unread()];
      }),

    addReadings: (_signal, readings) =>
      withLesson((lesson): undefined => {
        for (const [file, sample] of readings) {
          if (sample instanceof Uint8Array) lesson.add(file, sample);
          else lesson.refuse(file, sample);
        }
      }),

    reviewLesson: (_signal, choices) => withLesson((lesson) => lesson.review(choices)),

    fitLesson: (signal, choices) =>
      withLesson(async (lesson) => {
        const gate = await readFile(await host.packs.builtIn.lesion.file());
        const taught = lesson.fit(choices, gate, (share) =>
          host.report(signal, { loaded: Math.round(100 * share), total: 100 }),
        );
        try {
          return { pack: new Blob([taught.pack()]), card: taught.card() };
        } finally {
          taught.free();
        }
      }),
  };
}
