/** The calls on Corvis ST exams. They move frames and values to Rust, and need no engine. */

import type { Frame, KeratoconusModels } from '../../../generated/core.js';
import type { CorvisCalls, Footage } from '../../corvis-protocol.ts';
import { readTable } from '../formats.ts';
import { type Handlers, type Host, readFile } from '../host.ts';
import { perPack } from '../packs/per-pack.ts';
import { Queue } from '../tasks.ts';
import { framesOf, namesOf } from './frames.ts';

/** Frames past this are measured, but not kept for playing. */
const MAX_FOOTAGE_BYTES = 256e6;

export function corvisCalls(host: Host): Handlers<keyof CorvisCalls> {
  // Separate, so that one exam can be watched while a morning's others are measured.
  const [measuring, showing] = [new Queue(), new Queue()];
  const { core: loadCore } = host.modules;

  const modelsOf = perPack((paper) =>
    Promise.resolve(
      perPack(async (extended) => new (await loadCore()).KeratoconusModels(paper, extended)),
    ),
  );

  async function loadModels(): Promise<KeratoconusModels> {
    const [paper, extended] = await Promise.all([
      host.packs.inUse('keratoconus'),
      host.packs.inUse('keratoconus-extended'),
    ]);
    return (await modelsOf(paper))(extended);
  }

  return {
    routeFiles: async (_signal, files) => (await loadCore()).routeFiles(namesOf(files), files),

    async prepareCorvis(signal) {
      const [core] = await Promise.all([loadCore(), loadModels()]);
      for await (const frame of framesOf(core, [new Blob([core.rehearsalVideo()])], signal))
        frame.intoContours();
      return undefined;
    },

    async traceCornea(_signal, file) {
      const { Frame, Picture } = await loadCore();
      Picture.checkFileSize(file.size);
      const rows = Array.from(Frame.decode(await readFile(file)).intoContours(), (row) =>
        Number.isNaN(row) ? null : row,
      );
      return { front: rows.slice(0, rows.length / 2), back: rows.slice(rows.length / 2) };
    },

    analyzeCorvis: (signal, files, scale, clinic, history, withFootage) =>
      measuring.run(async () => {
        const [core, models] = await Promise.all([loadCore(), loadModels()]);
        const footage = withFootage ? { width: 0, frames: [] } : undefined;
        const exam = new core.Exam(scale);
        try {
          for await (const frame of framesOf(core, files, signal, (it) =>
            host.report(signal, it),
          )) {
            if (footage) keep(footage, frame);
            exam.push(frame);
          }
          const measurement = exam.measure();
          const assessment = models.assess(
            measurement.measured,
            measurement.conditions,
            clinic,
            history,
          );
          return {
            ...measurement,
            ...assessment,
            evidence: assessment.keratoconus.evidence,
            contours: exam.contours(),
            footage,
          };
        } finally {
          exam.free();
        }
      }),

    corvisFootage: (signal, files) =>
      showing.run(async () => {
        const footage: Footage = { width: 0, frames: [] };
        for await (const frame of framesOf(await loadCore(), files, signal)) {
          keep(footage, frame);
          frame.free();
        }
        return footage;
      }),

    corvisWorklist: async (_signal, entries, clinic) => ({
      rows: (await loadModels()).worklist(entries, clinic),
      calibratedExams: (await loadCore()).calibratedExams(clinic),
    }),

    calibrateCorvis: async (_signal, clinic, measured, printed) =>
      (await loadCore()).calibrate(clinic, measured, printed),

    classifyBiomechanics: async (_signal, values, history) =>
      (await loadModels()).classify(values, history),

    async classifyTable(_signal, file) {
      const table = await readTable(host, file);
      return (await loadModels()).classifyTable(table);
    },

    simulateCorvis: async (_signal, keratoconus) =>
      new Blob([(await loadCore()).simulateExam(keratoconus)], { type: 'video/x-msvideo' }),
  };
}

function keep(footage: Footage, frame: Frame): void {
  const { frames } = footage;
  footage.width = frame.width;
  if (frames.length * (frames[0]?.length ?? 0) < MAX_FOOTAGE_BYTES) frames.push(frame.grey());
}
