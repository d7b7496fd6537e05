/** What the page says around the results of a fit or a test. The results come from Rust. */

import { count, percent } from './format.ts';

export const evaluation = {
  saveCard: 'Save results as text',
  savePredictions: 'Save predictions as CSV',
  withNames: 'Include file names or ids, which may identify patients',
  map: 'How the photos group',
  screenOnly: 'This is shown here only, and is never part of a pack.',
  mistakes: (many: number) => count(many, 'wrong answer'),
  mistakesHint: 'The most confident come first. Check each for a wrong label.',
  labelled: (label: string) => `Label: ${label}`,
  called: (answer: string, probability: number) => `Answer: ${answer}, ${percent(probability)}`,
  more: 'Show more',

  test: {
    title: 'Test a model on your own patients',
    purpose:
      'Use labelled cases that the model has not learned from. Nothing leaves this device, and nothing is stored.',
    pack: 'Model',
    rival: 'Compare with',
    nobody: 'Nothing',
    reader: 'A reader’s answers',
    option: (title: string, detail: string) => `${title} (${detail})`,
    photos: {
      label: 'Labelled photos',
      choose: 'Choose a folder',
      hint: 'A folder for each class, or photos with a CSV table of file and label.',
    },
    table: {
      label: 'Labelled table',
      choose: 'Choose a table',
      hint: 'One row for each eye, with a label column.',
    },
    answers: {
      label: 'The reader’s answers',
      choose: 'Choose the answers',
      hint: 'A table with the columns file (or id) and answer.',
    },
    chosen: (files: number) => `${count(files, 'file')} chosen`,
    start: 'Run the test',
    cancel: 'Cancel',
    running: 'Testing',
    done: 'The test has finished.',
  },
};
