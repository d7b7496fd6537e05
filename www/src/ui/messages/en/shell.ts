/** What the frame around every page says. */

import type { EngineChoice, EngineName, Progress } from '../../../protocol.ts';
import type { PageName } from '../../pages.ts';
import { ENGINES, megabytes, percent } from './format.ts';

export const shell = {
  privacy: 'Everything is analysed on this device. No patient data is uploaded or stored.',
  disclaimer: 'KeraScreen is decision support for research. It is not a certified medical device.',
  /** In a translation, who made it and who checked it. It shows on every page and report. */
  translation: '',
  dropNow: 'Drop to analyse',
  close: 'Close',
  loading: 'Loading…',
  retry: 'Try again',
  percent,

  navigation: 'Screening tools',
  pages: {
    home: 'Home',
    photo: 'Photo',
    'work-up': 'Work-up',
    'follow-up': 'Follow-up',
    keratoconus: 'Keratoconus',
    report: 'Report',
    models: 'Models',
    teach: 'Teach',
  } satisfies Record<PageName, string>,
  pageFailed: 'This page could not be loaded. Check the connection and try again.',
  language: 'Language',
  languageFailed: 'That language could not be loaded. Check the connection and try again.',

  intake: {
    reading: 'Reading the files…',
    noFiles: 'No file could be read there. Choose the files themselves.',
    manyCases: 'Several saved cases came at once, so nothing was opened. Open one at a time.',
    caseKept: 'The saved case was not opened, because the patient in hand was kept.',
    notOffered: (page: string) =>
      `Some files were not taken, because “${page}” is not offered here.`,
  },

  engine: {
    label: 'Engine',
    choices: { auto: 'Auto', cpu: 'CPU', webgpu: 'WebGPU', wonnx: 'wonnx' } satisfies Record<
      EngineChoice,
      string
    >,
    running: (engine: EngineName) => `Running on ${ENGINES[engine]}`,
    starting: 'Starting',
    stopped: 'Not running',
  },

  model: {
    downloading: ({ loaded, total }: Progress) =>
      `Downloading the photo model: ${megabytes(loaded)} of ${megabytes(total)} MB`,
    preparing: 'Preparing the photo model…',
    failed: 'The photo model is not ready.',
  },

  card: {
    title: 'Model card',
    open: 'Model card',
    saveFigure: 'Save as SVG',
    saveNamed: (title: string) => `Save as SVG: ${title}`,
    /** In a translation, that cards are not translated. */
    inEnglish: '',
  },
};
