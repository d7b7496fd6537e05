/** What the Models page says. */

import type { ListedPack, Task } from '../../../packs-protocol.ts';

export const models = {
  title: 'Models',
  scope:
    'Each task uses one pack at a time. Installed packs stay in this browser, and hold no patient data.',
  install: 'Install a pack',
  installing: (file: string) => `Installing ${file}…`,
  installed: (file: string) => `${file} is installed.`,
  notInstalled: (file: string) => `${file} was not installed.`,

  tasks: {
    lesion: {
      name: 'Lesion in a photo',
      purpose: 'Whether a slit-lamp photo shows a corneal lesion.',
    },
    cause: {
      name: 'Cause from a photo',
      purpose:
        'Bacterial, fungal, viral, amebic or non-infectious, in active keratitis. After DeepIK.',
    },
    'follow-up': {
      name: 'Cause from two visits',
      purpose: 'Bacterial against fungal, from two photos and the first prescription. After KTBMC.',
    },
    signs: { name: 'Fungal signs', purpose: 'Whether the signs at the slit lamp suggest fungus.' },
    keratoconus: {
      name: 'Keratoconus',
      purpose:
        'From Corvis ST values. One pack reads the paper’s four values, and another all ten.',
    },
  } satisfies Record<Task, { name: string; purpose: string }>,

  noPack: {
    cause:
      'No cause pack is in use. DeepIK’s authors published no weights or data, so none is built in. Teach one from your own labelled photos, or install one that you were given.',
    'follow-up':
      'No follow-up pack is in use. KTBMC’s authors published no weights or data, so none is built in. Teach one from your own cases, or install one that you were given.',
    teach: 'Teach a pack',
    install: 'Install a pack',
    example: 'Try an example',
  },

  origins: {
    'built-in': 'Built in',
    installed: 'Installed',
    site: 'This site’s default',
    page: 'Set by this page',
  } satisfies Record<ListedPack['origin'], string>,
  installedOn: (date: Date) =>
    `Installed ${date.toLocaleString('en-GB', { dateStyle: 'medium', timeStyle: 'short' })}`,
  version: (version: string) => `Version ${version}`,
  inUse: 'In use',
  chosen: 'Chosen',
  auc: (name: string, auc: number) => `${name}: AUC ${auc.toFixed(2)}`,
  unreported: (name: string) => `${name}: too little evidence to report`,
  broken: 'This pack does not open.',
  brokenInUse: 'This pack does not open, so its task gives no findings until you choose another.',
  pinned: 'This page sets its own pack for the task, so this one is not used here.',

  use: 'Use',
  stop: 'Stop using',
  export: 'Export',
  remove: 'Remove',
  removeTitle: 'Remove this pack?',
  removeWarning: (title: string) =>
    `“${title}” will be deleted from this browser. Unless you have its file, it cannot be brought back.`,
  removeNow: 'Remove the pack',
  exportFirst: 'Export it first',
};
