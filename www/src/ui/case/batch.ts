import type { BatchInput } from '../../../generated/report.js';
import { valueOf } from '../cause/derived.ts';
import type { Workspace } from '../workspace.ts';
import { examOutcome, photoOutcome } from './record.ts';

/** Every photo, exam and table row in hand, each kind in the order in which it was added. */
export function batchInputs({ photos, causes, corvis }: Workspace): BatchInput[] {
  const photoInputs = photos.photos
    .toSorted((a, b) => a.id - b.id)
    .flatMap((photo): BatchInput[] => {
      const input = { input: `photo-${photo.id}`, name: photo.file.name, eye: photo.eye };
      const isRevealed = causes.subjectOf(photo).entered.impression !== undefined;
      const cause = isRevealed && valueOf(causes.ofPhoto(photo));
      const causeInputs = cause ? [{ ...input, cause: { ...cause, heatMaps: {} } }] : [];
      return [{ ...input, photo: photoOutcome(photo) }, ...causeInputs];
    });
  const examInputs = corvis.assessments.map(([exam, outcome]): BatchInput => ({
    input: `exam-${exam.id}`,
    eye: exam.eye,
    exam: examOutcome(outcome),
    ...('name' in exam && { name: exam.name, simulated: exam.simulated ?? false }),
  }));
  const rowInputs = corvis.state.sheets
    .toReversed()
    .flatMap(({ id, name, outcome }): BatchInput[] => {
      if (!Array.isArray(outcome))
        return [{ input: `table-${id}`, name, exam: examOutcome(outcome) }];
      return outcome.map(({ line, label, values, outcome: found }) => ({
        input: `table-${id}-line-${line}`,
        name: label || name,
        values,
        ...('Ok' in found ? { row: found.Ok } : { exam: { refusal: found.Err } }),
      }));
    });
  return [...photoInputs, ...examInputs, ...rowInputs];
}
