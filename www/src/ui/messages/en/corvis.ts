/** What the keratoconus panel says. */

import type {
  Basis,
  Dynamics,
  Field,
  KeratoconusVerdict,
  Missed,
  Qualifier,
  Scale,
} from '../../../../generated/core.js';
import type { Quantity } from '../index.ts';
import { count, percent } from './format.ts';

const share = ([part, whole]: [number, number]): string =>
  whole ? `${Math.round((100 * part) / whole)}% (${part} of ${whole})` : 'an untested share';

const FIELDS: Record<Field, Quantity> = {
  a1TimeMs: ['A1 time', 'ms', 2],
  hcAmplitudeMm: ['HC amplitude', 'mm', 2],
  cctUm: ['CCT', 'µm', 0],
  hcRadiusMm: ['HC radius', 'mm', 2],
  maxInverseRadius: ['Max inverse radius', 'mm⁻¹', 3],
  daRatio1mm: ['DA ratio, 1 mm', '', 2],
  daRatio2mm: ['DA ratio, 2 mm', '', 2],
  integratedRadius: ['Integrated radius', 'mm⁻¹', 1],
  arth: ['ARTh', '', 0],
  spA1: ['SP-A1', 'mmHg/mm', 0],
  a1Velocity: ['A1 velocity', 'm/s', 2],
};

export const corvis = {
  title: 'Screen for keratoconus with the Corvis ST',
  invitation: 'Drop one video, a whole morning’s, or a table of the device’s values.',
  formats: 'AVI, MP4, WebM, numbered stills or their zip, or CSV',
  choose: 'Choose files',
  add: 'Add files',
  example: 'Try an example',
  exampleNote: 'The example is a simulated patient.',
  simulated: 'Simulated: not a real eye',
  guide: [
    [
      'A good exam',
      'The device’s own export, unedited, of an exam that it scored OK. File names pair the eyes.',
    ],
    [
      'What you get',
      'Suspect, borderline or not suspect, with the traced video and every measurement for you to check.',
    ],
    [
      'What it cannot do',
      'It misses much early disease, and clears no eye for surgery without tomography.',
    ],
  ] satisfies [string, string][],
  progress: (done: number, exams: number, tables: number) =>
    done < exams
      ? `Measured ${done} of ${exams}`
      : [exams > 0 && count(exams, 'exam'), tables > 0 && count(tables, 'table')]
          .filter(Boolean)
          .join(', '),

  fields: FIELDS,
  number: (value: number, [, , decimals]: Quantity) =>
    value
      .toFixed(decimals)
      .replace(/^-(?=[0.]*$)/, '')
      .replace('-', '−'),
  amount: (value: number, quantity: Quantity): string =>
    `${corvis.number(value, quantity)} ${quantity[1]}`.trim(),
  labelled: ([name, unit]: Quantity) => (unit ? `${name} (${unit})` : name),

  finding: {
    measuring: 'Measuring',
    verdicts: {
      suspect: 'Suspect',
      borderline: 'Borderline',
      'not-suspect': 'Not suspect',
    } satisfies Record<KeratoconusVerdict, string>,
    suspect:
      'These values are like those of eyes with keratoconus. This is not a diagnosis: confirm with tomography.',
    borderline:
      'The verdict would flip within the uncertainty of these values. Decide by tomography.',
    notSuspect: ({ subclinical, formeFruste }: Missed) =>
      `This clears no eye for surgery without tomography. In testing, the same answer was given for ${share(subclinical)} of subclinical eyes and ${share(formeFruste)} of forme fruste eyes.`,
    probability: 'Probability of keratoconus',
    range: ([low, high]: [number, number], threshold: number) =>
      `Could be ${percent(low)} to ${percent(high)} · threshold ${percent(threshold)}.`,
    bases: {
      device: 'The range allows for the difference in thickness between instruments.',
      'assumed-scale':
        'The video’s scale is assumed, so the range is wide. Calibrating narrows it.',
      'given-scale':
        'The scale is known, and the range allows for differences between instruments.',
      calibrated: 'Corrected by this clinic’s calibration.',
    } satisfies Record<Basis, string>,
    unused: (fields: Field[]) =>
      `Not used, because the larger model needs all six further values: ${fields.map((it) => FIELDS[it][0]).join('; ')}.`,
    qualifiers: {
      'prior-surgery':
        'After corneal surgery this verdict does not apply. A thinned cornea can look like keratoconus.',
      'cross-linking':
        'After cross-linking this verdict does not apply. A stiffened cornea can look normal.',
      'contact-lenses':
        'Recent lens wear changes the cornea. The paper waited 2 weeks after soft lenses, 4 after rigid ones and 3 months after orthokeratology.',
      'low-pressure': 'Low pressure makes a cornea seem softer, and can cause a false alarm.',
      'high-pressure': 'High pressure makes a cornea seem stiffer, and can hide keratoconus.',
      'fellow-eye':
        'The fellow eye is suspect. Keratoconus usually affects both, so treat this eye as at risk whatever its verdict.',
      'coarse-video':
        'This video is heavily compressed or noisy, so its values are rough and their range is wider. Export it again uncompressed.',
      'beyond-training':
        'A value lies beyond nearly all the eyes that the model learned from. Check it.',
    } satisfies Record<Qualifier, string>,
  },

  history: {
    title: 'What else is known about this eye',
    flags: {
      priorSurgery: 'Prior corneal surgery',
      crossLinking: 'Cross-linking',
      contactLenses: 'Recent contact lenses',
      fellowEyeSuspect: 'Suspect fellow eye',
    },
    pressure: 'Pressure (mmHg)',
  },

  placements: {
    title: 'Among other eyes',
    groups: { normal: 'Normal', keratoconus: 'Keratoconus' },
    key: 'Boxes hold the middle half of the training eyes, and lines the middle 90%. The upright line is this eye, and its shading the uncertainty.',
    describe: (group: string, low: string, high: string) =>
      `${group}: 90% of eyes from ${low} to ${high}.`,
    beyond: 'unusual',
  },

  dynamics: {
    title: 'Further measurements',
    note: 'From the video, uncalibrated, and not used for the verdict. The device defines some of them otherwise.',
    names: {
      a1Velocity: FIELDS.a1Velocity,
      hcTimeMs: ['HC time', 'ms', 2],
      a2TimeMs: ['A2 time', 'ms', 2],
      a2Velocity: ['A2 velocity', 'm/s', 2],
      peakDistanceMm: ['Peak distance', 'mm', 2],
      hcDeflectionMm: ['HC deflection', 'mm', 2],
      wholeEyeMovementMm: ['Whole-eye movement', 'mm', 2],
      daRatio1mm: FIELDS.daRatio1mm,
      daRatio2mm: FIELDS.daRatio2mm,
      maxInverseRadius: FIELDS.maxInverseRadius,
      integratedRadius: FIELDS.integratedRadius,
    } satisfies Record<keyof Dynamics, Quantity>,
  },

  player: {
    picture: 'The cornea in cross-section, with its traced surfaces',
    play: 'Play',
    pause: 'Pause',
    scrubber: 'Time',
    time: (ms: number) => `${ms.toFixed(2)} ms`,
    landmarks: [
      ['A1', 'first applanation'],
      ['HC', 'highest concavity'],
      ['A2', 'second applanation'],
    ] satisfies [string, string][],
    contours: 'Traced surfaces',
    apex: 'Apex, mm inwards (dashed: whole eye)',
    curvature: 'Central curvature, mm⁻¹ (above 0: concave)',
    thickness: 'Thickness at rest, µm',
    ms: 'ms',
    mm: 'mm',
  },

  scale: {
    title: 'Give this export’s scale and timing',
    fields: {
      mmPerPxX: 'Across (mm per pixel)',
      mmPerPxY: 'Down (mm per pixel)',
      thicknessUmPerPx: 'Thickness (µm per pixel)',
      frameMs: 'Between frames (ms)',
    } satisfies Record<keyof Scale, string>,
    submit: 'Measure',
  },

  calibration: {
    title: 'Calibrate with this exam',
    explanation:
      'Type what the device printed for this very exam. Only the differences from the video’s values are stored, in this browser, and they correct every later video.',
    submit: 'Add to the calibration',
    used: 'This exam is part of the calibration.',
    status: (exams: number) =>
      `Videos are calibrated to this clinic’s device from ${count(exams, 'exam')}.`,
    forget: 'Forget the calibration',
  },

  typed: {
    title: 'No video? Type the device’s values',
    further: 'Further values. With all six, a model that finds more early disease is used.',
    eitherRadius: 'Give the HC radius or the max inverse radius.',
    submit: 'Assess',
    reset: 'Clear',
  },

  worklist: {
    title: 'Worklist',
    patient: 'Patient',
    sides: { right: 'Right eye', left: 'Left eye' },
    difference: 'Right minus left',
    repeats: (exams: number, agree: boolean) =>
      `${exams} repeats that ${agree ? 'agree' : 'disagree'}`,
    spread: 'Spread',
    qualified: 'See its cautions',
    exam: (date: string, time: string) => (date ? `${date} ${time.slice(0, 5)}` : 'Eye not named'),
    none: 'No exam',
  },

  table: {
    line: 'Line',
    verdict: 'Verdict',
    probability: 'Probability',
    show: 'Details',
    showLine: (line: number) => `Details of line ${line}`,
    more: (left: number) => `Show more (${left} left)`,
    caution:
      'Not suspect clears no eye for surgery without tomography. An eye’s details say how much early disease is missed.',
  },
};
