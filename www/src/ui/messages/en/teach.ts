/** What the Teach page says. */

import type { LabelNote, Layout, PatientSource } from '../../../../generated/learn.js';
import type { Task } from '../../../packs-protocol.ts';
import type { Progress } from '../../../protocol.ts';
import type { Work } from '../../teach/teaching.ts';

const number = (value: number): string => value.toLocaleString('en-GB');
const some = (many: number, one: string, several = `${one}s`): string =>
  `${number(many)} ${many === 1 ? one : several}`;

const PATIENT_FOLDERS = 'A folder for each patient may lie inside.';
const WITH_A_TABLE =
  'Or photos with a CSV table of file and label, and if you can, patient and site.';

export const teach = {
  title: 'Teach a model',
  scope:
    'Your labelled photos or table become a tested pack. They never leave this browser, and the pack holds none of them.',
  startAgain: 'Start again',
  number,
  showMore: (left: number) => `Show more (${number(left)} left)`,
  steps: {
    task: 'Choose a task',
    files: 'Add your data',
    review: 'Check what was found',
    fit: 'Fit and test',
    result: 'Read the results',
  },

  layouts: {
    lesion: [
      `A folder for each label, such as keratitis and normal. ${PATIENT_FOLDERS}`,
      WITH_A_TABLE,
    ],
    cause: [
      `A folder for each cause or organism, such as bacterial, Fusarium and HSV. ${PATIENT_FOLDERS}`,
      WITH_A_TABLE,
      'Or the public Infectious Keratitis Dataset from Figshare, just as it unzips.',
    ],
    'follow-up': [
      'Two photos of each eye, with a CSV table of file, label (bacterial or fungal), patient, visit (1 or 2), medication and days, and if you can, site.',
    ],
    signs: [
      'A CSV table with a row for each ulcer: its label (fungal or not), and present or absent under each sign’s name. Add patient and site if you can.',
    ],
    keratoconus: [
      'A CSV table with a row for each eye: its label (normal or keratoconus), A1 time, amplitude, thickness and radius. Add patient and site if you can.',
    ],
  } satisfies Record<Task, string[]>,
  drop: 'Drop a folder or files anywhere on this page.',
  dropTable: 'Drop the table anywhere on this page.',
  dropNow: 'Drop to teach from these',
  inHand: (files: number) => `${some(files, 'file')}. Any that you add will join them.`,
  unreadable:
    'The browser could not list what was dropped. Choose the folder with the button instead.',
  chooseFolder: 'Choose a folder',
  chooseFiles: 'Choose files',
  chooseTable: 'Choose a table',

  review: {
    layouts: {
      folders: 'Labels come from the folders’ names.',
      figshare: 'This is the public Figshare set.',
      table: 'Labels come from the table.',
    } satisfies Record<Layout, string>,
    patientSources: {
      table: 'Patients come from the table.',
      folders: 'Patients are inferred from the folders: check them below.',
      names: 'Patients are inferred from the files’ names: check them below.',
      none: 'No patient ids were found.',
    } satisfies Record<PatientSource, string>,
    inflated: (photos: number) =>
      `${some(photos, 'photo has', 'photos have')} no patient id. If one patient’s photos fall on both sides of a test, the results are inflated.`,
    mapping: 'Your labels',
    counts: 'What the model will learn from',
    label: 'Label',
    photos: 'Photos',
    patients: 'Patients',
    class: 'Class',
    classOf: (label: string) => `Class for ${label}`,
    noLabel: '(no label)',
    leaveOut: 'Leave out',
    notes: {
      mixed: 'Mixed infection',
      'no-growth': 'No growth',
      unknown: 'Not recognised',
    } satisfies Record<LabelNote, string>,
    lists: {
      conflicts: {
        summary: (sets: number) => `${some(sets, 'photo')} with conflicting labels`,
        explanation: 'The same picture is in different classes. None of its copies is used.',
      },
      refused: {
        summary: (photos: number) => `${some(photos, 'photo')} refused`,
        explanation: 'These would be refused in the clinic too, so they are left out.',
      },
      duplicates: {
        summary: (sets: number) => `${some(sets, 'set')} of duplicates`,
        explanation: 'One copy of each is used.',
      },
      nearDuplicates: {
        summary: (sets: number) => `${some(sets, 'set')} of near-duplicates`,
        explanation:
          'All are used. Unless the table gives their patients, each set counts as one patient.',
      },
      missing: {
        summary: (rows: number) => `${some(rows, 'row')} of the table with no photo`,
        explanation: 'Add the photos, or correct the table and add it again.',
      },
      skipped: {
        summary: (files: number) => `${some(files, 'file')} skipped`,
        explanation: 'These take no part.',
      },
      patients: {
        summary: (patients: number) => `${some(patients, 'patient')} identified`,
        explanation: 'All of a patient’s photos stay on one side of every test.',
      },
      sites: {
        summary: (sites: number) => some(sites, 'site'),
        explanation:
          'Where there are several, the model is tested on sites that it has not learned from.',
      },
    },
    site: (name: string, photos: number) => `${name}: ${some(photos, 'photo')}`,
    andMore: (files: number) => `and ${number(files)} more`,
    unread:
      'Reading the photos finds duplicates, conflicting labels and photos that cannot be assessed. Labels can be changed afterwards without reading again.',
    allClear: 'No photo was refused, and there are no duplicates or conflicting labels.',
  },

  read: (photos: number) => `Read ${some(photos, 'photo')}`,
  readSoFar: ({ loaded, total }: Progress) => `Read ${number(loaded)} of ${number(total)}`,
  working: {
    listing: 'Looking through the files…',
    reading: 'Preparing the photo model…',
    fitting: 'Fitting and testing…',
    installing: 'Installing…',
  } satisfies Record<Work, string>,
  secondsLeft: (seconds: number) => `About ${seconds} seconds left`,
  minutesLeft: (minutes: number) => `About ${some(minutes, 'minute')} left`,
  cancel: 'Cancel',

  fields: {
    title: { label: 'Name of the pack', example: 'Cornea clinic, 2026' },
    source: {
      label: 'Whose data it is, and under what terms',
      example: 'Our own patients, ethics approval 26/114',
    },
  },
  onTheCard: 'Both go on the pack’s card, which anyone who has the pack can read. Name no patient.',
  allValues: 'Learn from all ten values, and not only the paper’s four',
  readFirst: 'Read the photos first.',
  needsMore: 'There is too little data to fit. The step above says how much is needed.',
  fit: 'Fit and test',
  fitAgain: 'Fit and test again',

  stale: 'These results are from before your last change. Fit again to apply it.',
  install: 'Install this pack',
  export: 'Export the pack',
  beforeInstalling:
    'Once installed, it gives the findings for your patients. Read how it tested first.',
  installed:
    'Installed and in use. Export a copy too: clearing this browser’s data deletes the pack.',
};
