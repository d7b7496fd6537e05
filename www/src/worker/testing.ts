/** Tests packs on a table or on a lesson's photos, and compares them. */

import type {
  Choices,
  PackFinding,
  Lesson,
  PackRole,
  PhotoTest,
  Tested,
} from '../../generated/learn.js';
import { Refusal } from '../refusal.ts';
import type { Analysed, Contest, Results, TeachFile, TestReport } from '../teach-protocol.ts';
import { readTable } from './formats.ts';
import { type Handlers, type Host, readFile } from './host.ts';
import { SIGNS_RULE } from './packs/library.ts';

export function testCalls(host: Host): Handlers<'planTest' | 'analyseWith' | 'testTable'> {
  const roleOf = async (id: string): Promise<PackRole> =>
    id === SIGNS_RULE ? 'signs' : (await host.packs.get(id)).info().role;

  return {
    async planTest(_signal, { pack, otherPack, reader }) {
      const { planTest } = await host.modules.learn();
      return planTest(
        await roleOf(pack),
        otherPack === undefined ? undefined : await roleOf(otherPack),
        reader && (await readTable(host, reader)),
      );
    },

    analyseWith: (signal, id, file) => analyse(host, signal, id, file),

    async testTable(_signal, contest, files) {
      const [{ Tested }, table] = await Promise.all([host.modules.learn(), soleTable(host, files)]);
      return report(host, contest, async (id) =>
        Tested.onTable(id === SIGNS_RULE ? undefined : await packBytes(host, id), table),
      );
    },
  };
}

export function toAnalyse(
  host: Host,
  lesson: Lesson,
  id: string,
  choices: Choices,
): Promise<number[]> {
  return withTest(host, id, choices, (test) => [...test.toAnalyse(lesson)]);
}

export function testLesson(
  host: Host,
  lesson: Lesson,
  contest: Contest,
  choices: Choices,
  analysed: Analysed[],
): Promise<TestReport> {
  return report(host, contest, (id) =>
    withTest(host, id, choices, (test) => {
      for (const { file, finding } of analysed.filter((it) => it.pack === id)) {
        if ('code' in finding) test.refuse(file, finding);
        else test.add(file, finding);
      }
      return test.finish(lesson);
    }),
  );
}

async function withTest<T>(
  host: Host,
  id: string,
  choices: Choices,
  use: (test: PhotoTest) => T,
): Promise<T> {
  const learn = await host.modules.learn();
  const gate = await readFile(await host.packs.builtIn.lesion.file());
  const test = new learn.PhotoTest(await packBytes(host, id), gate, choices);
  try {
    return use(test);
  } finally {
    test.free();
  }
}

/** The one table among the files, which may be a whole folder's. */
export async function soleTable(host: Host, files: TeachFile[]): Promise<Uint8Array> {
  const { Lesson } = await host.modules.learn();
  const tables = files.length === 1 ? [0] : Lesson.tablesAmong(files.map((it) => it.path));
  const file = tables.length === 1 && files[tables[0] as number]?.file;
  if (file) return readTable(host, file);
  const found = `This task reads one table, and ${tables.length} were given.`;
  throw new Refusal('bad-input', `${found} Put all the eyes in one CSV file.`);
}

async function packBytes(host: Host, id: string): Promise<Uint8Array> {
  return readFile(await (await host.packs.find(id)).file());
}

/** Just as for a patient, but with the pack under test. */
async function analyse(
  host: Host,
  signal: AbortSignal,
  id: string,
  file: Blob,
): Promise<PackFinding> {
  const [core, pack] = await Promise.all([host.modules.core(), host.packs.get(id)]);
  const isLesion = pack.info().role === 'lesion';
  return host.photos.turn<PackFinding>(
    signal,
    async (read) => {
      const analysis = await read(file);
      const lesion = isLesion && analysis.finding()?.lesion;
      if (lesion) return { lesion };
      const cause = core.causeOf(pack, analysis, await host.photos.ownOutputs(pack, analysis));
      return { cause: { ...cause, heatMaps: {} } };
    },
    async () => (isLesion ? pack : host.packs.builtIn.lesion.open()),
  );
}

async function report(
  host: Host,
  { pack, otherPack, reader }: Contest,
  test: (id: string) => Promise<Tested>,
): Promise<TestReport> {
  const first = await test(pack);
  let second: Tested | undefined;
  try {
    if (otherPack !== undefined) second = await test(otherPack);
    else if (reader) second = first.reader(await readTable(host, reader));
    const results = (it: Tested): Results => ({ card: it.card(), ...it.details() });
    return {
      comparison: second ? first.comparedWith(second) : null,
      first: results(first),
      second: second ? results(second) : null,
    };
  } finally {
    first.free();
    second?.free();
  }
}
