/** What is said of the patient's case as a whole. */

import { count } from './format.ts';

export const patient = {
  title: 'This patient',
  eyeOf: (name: string) => `Eye of ${name}`,
  noEye: 'Not set',
  contents: ({ photos, exams, workUp }: { photos: number; exams: number; workUp: boolean }) =>
    [photos > 0 && count(photos, 'photo'), workUp && 'work-up', exams > 0 && count(exams, 'exam')]
      .filter(Boolean)
      .join(', ') || 'nothing yet',
  chooseEye: 'Choose the eye that this work-up is of.',
  outside: (inputs: number) =>
    inputs === 1
      ? '1 input has no eye, so it is not part of this patient’s case.'
      : `${inputs} inputs have no eye, so they are not part of this patient’s case.`,
  swap: 'Swap the two work-ups',
  photoOption: (name: string, eye?: string) => `${name} (${eye?.toLowerCase() ?? 'no eye yet'})`,

  typed: {
    add: 'Add these values to the patient’s case',
    title: (eye: string) => `${eye}: typed values`,
  },

  newPatient: 'New patient',
  discard: {
    title: 'Clear this patient?',
    warning: 'Some findings have not been saved. Every photo, exam and entry will be cleared.',
    confirm: 'Clear everything',
    cancel: 'Keep them',
  },
};
