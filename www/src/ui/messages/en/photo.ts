/** What the photo panel says. */

import type { Verdict } from '../../../../generated/core.js';
import type { EngineName } from '../../../protocol.ts';
import { ENGINES, percent } from './format.ts';

export const photo = {
  photos: {
    title: 'Check a slit-lamp photo for a corneal lesion',
    invitation: 'Drop or paste one or many photos anywhere here.',
    formats: 'JPEG, PNG, HEIC, DICOM, TIFF, WebP or BMP',
    choose: 'Choose photos',
    take: 'Take a photo',
    add: 'Add photos',
    clear: 'Clear all',
    remove: (name: string) => `Remove ${name}`,
    count: (done: number, total: number) =>
      done < total ? `Analysed ${done} of ${total}` : total === 1 ? '1 photo' : `${total} photos`,
    overview: 'All photos',
    noPreview: 'No picture to show',
    fileNames: {
      right: 'The file is labelled as a right eye.',
      left: 'The file is labelled as a left eye.',
    },
    fileDisagrees: {
      right: 'This is filed under the left eye, but the file is labelled as a right eye.',
      left: 'This is filed under the right eye, but the file is labelled as a left eye.',
    },
    useEye: { right: 'Use for the right eye', left: 'Use for the left eye' },
    firstFrame: (frames: number) => `The file has ${frames} frames. Only the first is assessed.`,
    guide: [
      [
        'A good photo',
        'One eye, in diffuse white light, with the whole cornea in focus. No fluorescein or blue light.',
      ],
      [
        'What you get',
        'Lesion seen, unsure or none seen, with a heat map of the evidence for you to check.',
      ],
      [
        'What it cannot do',
        'It does not name a cause or rule out disease. It is a pilot, tested on a small sample.',
      ],
    ] satisfies [string, string][],
  },

  finding: {
    waiting: 'Waiting for the model',
    analysing: 'Analysing',
    refused: 'Cannot assess',
    verdicts: { seen: 'Lesion seen', unsure: 'Unsure', 'not-seen': 'None seen' } satisfies Record<
      Verdict,
      string
    >,
    advice: {
      seen: 'The model sees a corneal abnormality. It cannot tell an ulcer from a scar or another lesion: examine the eye.',
      unsure: 'The model cannot tell from this photo. Examine the eye, or take another photo.',
      'not-seen':
        'The model saw no lesion in this photo. That does not rule out disease: a painful red eye, or any loss of vision, still needs examining.',
    } satisfies Record<Verdict, string>,
    probability: 'Probability of a lesion',
    thresholds: (notSeenBelow: number, seenFrom: number) =>
      `None seen below ${percent(notSeenBelow)} · lesion seen from ${percent(seenFrom)}`,
    evidence: 'Evidence',
    ranOn: (engine: EngineName) => `Analysed on ${ENGINES[engine]}`,
  },

  viewer: {
    photo: (name: string) => `Photo ${name}`,
    heatMap: 'Heat map',
    legend: 'Evidence for a lesion',
    less: 'weak',
    more: 'strong',
    zoomIn: 'Zoom in',
    zoomOut: 'Zoom out',
    zoom: (factor: number) => `${Number(factor.toFixed(1))}×`,
  },

  camera: {
    title: 'Take a photo',
    shutter: 'Capture',
    fileName: (time: Date) => `Camera ${time.toLocaleTimeString()}`,
    unavailable:
      'No camera could be opened. Allow this page to use the camera, or choose a photo instead.',
  },
};
