/** The calls that read a lesson's photos, and those that hold and fit the lesson. */

import type { Lesson, Taught as Fitted } from '../../generated/learn.js';
import { Refusal } from '../refusal.ts';
import type { Taught, TeachCalls } from '../teach-protocol.ts';
import { readTable } from './formats.ts';
import { type Handlers, type Host, readFile } from './host.ts';
import { Queue } from './tasks.ts';
import { soleTable, testCalls, testLesson, toAnalyse } from './testing.ts';

export function teachCalls(host: Host): Handlers<keyof TeachCalls> {
  const queue = new Queue();
  let opened: Lesson | undefined;
  let needsEncoder = false;
  const percent = (signal: AbortSignal) => (share: number) =>
    host.report(signal, { loaded: Math.round(100 * share), total: 100 });

  async function lendEncoder(lesson: Lesson): Promise<void> {
    if (needsEncoder) lesson.useEncoder(await host.followUp.sharedEncoder());
  }

  function withLesson<T>(use: (lesson: Lesson) => T | Promise<T>): Promise<T> {
    return queue.run(() => {
      if (opened) return use(opened);
      throw new Refusal('too-large', 'Teaching ran out of memory. Try again with fewer photos.');
    });
  }

  return {
    ...testCalls(host),

    samplePhoto: (signal, file) => host.photos.sample(signal, file),

    tablesAmong: async (_signal, paths) => [
      ...(await host.modules.learn()).Lesson.tablesAmong(paths),
    ],

    openLesson: (_signal, task, paths, files) =>
      queue.run(async () => {
        const { Lesson } = await host.modules.learn();
        const tables = [];
        const places = Lesson.tablesAmong(paths);
        for (const [index, file] of files.entries()) {
          const table = await readTable(host, file).catch((error: unknown) => {
            if (error instanceof WebAssembly.RuntimeError) throw error;
            const { code, message } = Refusal.from(error);
            throw new Refusal(code, `${paths[places[index] as number] as string}: ${message}`);
          });
          tables.push(table);
        }
        opened = new Lesson(task, paths, tables);
        needsEncoder = task === 'follow-up';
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
        await lendEncoder(lesson);
        const gate = await readFile(await host.packs.builtIn.lesion.file());
        return unwrap(lesson.fit(choices, gate, percent(signal)));
      }),

    async fitTable(signal, task, files, choices) {
      const [{ Taught }, table] = await Promise.all([host.modules.learn(), soleTable(host, files)]);
      return unwrap(Taught.fromTable(task, table, choices, percent(signal)));
    },

    toAnalyse: (_signal, id, choices) =>
      withLesson((lesson) => toAnalyse(host, lesson, id, choices)),

    testLesson: (_signal, contest, choices, analysed) =>
      withLesson(async (lesson) => {
        await lendEncoder(lesson);
        return testLesson(host, lesson, contest, choices, analysed);
      }),
  };
}

function unwrap(taught: Fitted): Taught {
  try {
    return { pack: new Blob([taught.pack()]), card: taught.card(), ...taught.details() };
  } finally {
    taught.free();
  }
}
