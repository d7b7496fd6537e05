import type { TemplateResult } from 'lit';

import type { Measurement } from '../../../generated/core.js';
import type { Messages } from '../messages/index.ts';
import { plot } from './plot.ts';

/** The apex and the curvature over time, with a cursor at `frame` if one is given. */
export function coursePlots(
  text: Messages,
  { courses, scale, landmarks }: Measurement,
  frame?: number,
): TemplateResult[] {
  const { player } = text.corvis;
  const overTime = (title: string, ...lines: number[][]): TemplateResult =>
    plot({
      title,
      unit: player.ms,
      lines: lines.map((line) => line.map((value, index) => [index * scale.frameMs, value])),
      marks: player.landmarks.map(([label], index) => [
        (landmarks[index] ?? 0) * scale.frameMs,
        label,
      ]),
      cursor: frame === undefined ? undefined : frame * scale.frameMs,
    });
  return [
    overTime(player.apex, courses.apexMm, courses.wholeEyeMm),
    overTime(player.curvature, courses.curvature),
  ];
}
