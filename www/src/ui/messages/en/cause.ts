/** What the page says about the cause of a keratitis. */

import type { Doubt, HeatMethod, Impression } from '../../../../generated/core.js';
import { percent } from './format.ts';

const CAUSES = {
  bacterial: 'Bacterial',
  fungal: 'Fungal',
  viral: 'Viral',
  amebic: 'Amebic',
  'non-infectious': 'Non-infectious',
};

const CLASSES: Partial<Record<string, string>> = {
  ...CAUSES,
  other: 'Other corneal disease',
  lesion: 'Lesion',
  clear: 'No lesion',
};

const className = (name: string): string => CLASSES[name] ?? name;
const inSentence = (name: string): string => className(name).toLowerCase();

const NO_STEROID =
  'This is no reason to give a steroid: fungal and amebic ulcers can look the same, and a steroid can worsen them.';

const ADVICE: Partial<Record<string, string>> = {
  bacterial:
    'This does not rule out fungus, Acanthamoeba or a mixed infection. Confirm it by smear and culture.',
  viral: `${NO_STEROID} It can worsen epithelial herpes too.`,
  'non-infectious': `An infection is not ruled out. ${NO_STEROID}`,
  other: `An infection is not ruled out. ${NO_STEROID}`,
};

export const cause = {
  title: 'Cause of keratitis',
  className,
  confirmations: {
    cause: {
      statement: 'I have examined this eye, and it has active keratitis',
      why: 'The model has learned only from diseased eyes. It would name a cause for a healthy eye or an old scar as well.',
      needs: 'The model needs a photo of this eye that it can assess.',
    },
    'follow-up': {
      statement:
        'This is an active bacterial or fungal ulcer: not viral, amebic or mixed, and not perforated',
      why: 'The model knows only these two causes, and would give one of them for any other as well.',
      needs: 'The model needs a photo from each visit, of the same eye and in date order.',
    },
  },
  impression: {
    invitation:
      'What is your own impression? Record it before you see the model’s, which can sway you.',
    label: 'Your impression',
    options: { ...CAUSES, skipped: 'Skip' } satisfies Record<Impression, string>,
  },

  favours: (verdict: string) => `Favours ${inSentence(verdict)}`,
  advice: (verdict: string) =>
    ADVICE[verdict] ??
    'This does not rule out another or a mixed infection. Confirm it in the laboratory.',
  unsure: 'Unsure',
  doubts: {
    'below-threshold':
      'No cause is likely enough for this pack to name it. Rely on the examination and the laboratory.',
    'fungal-unseen':
      'It looks bacterial to this pack, but so would a fungal ulcer, which the pack cannot see. Take a smear.',
    unfamiliar:
      'This is unlike the photos that the pack learned from, so it gives no probabilities.',
    'photos-disagree': 'The photos of this eye favour different causes. Rely on none of them.',
  } satisfies Record<Doubt, string>,
  noFinding: 'No cause could be worked out.',
  cannotSee: (classes: string[]) =>
    `This pack cannot see ${new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(classes.map(inSentence))} keratitis, and may give such an eye another cause.`,
  infectious: 'Infectious',
  threshold: (unsureBelow: number) =>
    unsureBelow < 1
      ? `Unsure unless one cause reaches the mark, at ${percent(unsureBelow)}.`
      : 'In testing this pack was never reliable enough to name a cause.',

  heatMapOf: (label: string) => `Heat map: ${label}`,
  heatMethods: {
    'class-activation':
      'Class activation maps (Grad-CAM), on one scale: what speaks for each cause.',
    'finite-differences': 'By finite differences, on one scale: what speaks for each cause.',
    occlusion: 'By occlusion, on one scale: how far the answer moves when each part is hidden.',
  } satisfies Record<HeatMethod, string>,
  combined: (eye: 'right' | 'left', photos: number) =>
    `Cause in the ${eye} eye, from ${photos} photos`,
  averaged:
    'The photos’ probabilities are averaged, so more photos never make the answer surer than the surest.',

  mark: 'Demonstration',
  demonstration: 'Demonstration: a model of drawings, with no clinical meaning',
  example: {
    titles: { cause: 'Example: cause from a photo', 'follow-up': 'Example: cause from two visits' },
    scope:
      'These eyes are drawn, and so were all that this pack learned from. It accepts no other photo, and is never used for a patient.',
    drawnAs: 'An eye drawn as',
    drawing: 'A drawing of an eye',
    prescription: 'Prescribed at the first visit',
    days: 'Days between the visits',
    teach: 'Teach a real pack',
  },
};
