/** What is said of the patient's case as a whole. */

import { count } from './format.ts';

export const patient = {
  title: 'This patient',
  eyeOf: (name: string) => `Eye of ${name}`,
  noEye: 'Not set',
  contents: ({ photos, exams, workUp }: { photos: number; exams: number; workUp: boolean }) =>
    [photos > 0 && count(photos, 'photo'), workUp && 'work-up', exams > 0 && count(exams, 'exam')]
      .flatMap((it) => (it ? it.replace(' ', '\u00a0') : []))
      .join(', ') || 'nothing yet',
  chooseEye: 'Choose the eye that this work-up is of.',
  outside: (inputs: number) =>
    inputs === 1
      ? '1 photo or exam is not in this patient’s case until you set its eye.'
      : `${inputs} photos or exams are not in this patient’s case until you set their eyes.`,
  swap: 'Swap the two work-ups',
  photoOption: (name: string, eye?: string) => `${name} (${eye?.toLowerCase() ?? 'eye not set'})`,

  typed: {
    add: 'Add these values to the patient’s case',
    title: (eye: string) => `${eye}: typed values`,
  },

  reference: 'Patient’s name or number (optional)',
  withNames: 'Include file names',
  withNamesHint: 'They often hold the patient’s name.',
  unplaced: {
    title: (inputs: number) =>
      inputs === 0
        ? 'Every photo and exam is in the case.'
        : inputs === 1
          ? '1 photo or exam is left out.'
          : `${inputs} photos or exams are left out.`,
    advice: 'Set the eye of each one that is this patient’s.',
    batch: 'If some are this patient’s, set their eyes on their own page.',
  },

  save: {
    title: 'Save case',
    explanation:
      'One file with this patient’s photos, exams and entries. Drop it here at the next visit to start the follow-up.',
    caution:
      'The file is not encrypted, and photos and videos go in unchanged, with whatever is written inside them. Keep it as you would the patient’s notes.',
    confirm: 'Save the file',
    saving: 'Saving…',
  },

  newPatient: 'New patient',
  discard: {
    title: 'Clear this patient?',
    warning: 'Some findings have not been saved. Every photo, exam and entry will be cleared.',
    confirm: 'Clear everything',
    cancel: 'Keep them',
  },
};
