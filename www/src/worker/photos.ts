/** The calls on photos. */

import type { Picture } from '../../generated/core.js';
import { decode, readPhoto } from './formats.ts';
import type { Handlers, Host } from './host.ts';
import { Queue } from './tasks.ts';

type PhotoCall =
  'preparePhotos' | 'decodePhoto' | 'previewPhoto' | 'analyzePhoto' | 'combineCauses';

const PREVIEW_QUALITY = 0.92;

export function photoCalls(host: Host): Handlers<PhotoCall> {
  // Apart from the analyses, so that photos are shown while the weights download.
  const decoding = new Queue();

  return {
    async preparePhotos() {
      // A pack that does not open is reported with each photo, and the engine is ready for the next.
      host.packs.inUse('lesion').catch(() => undefined);
      return (await host.photos.networks()).engine;
    },

    analyzePhoto: (signal, file, activeKeratitis) =>
      host.photos.analyse(signal, file, () =>
        activeKeratitis ? host.packs.inUse('cause') : undefined,
      ),

    combineCauses: async (_signal, causes) => (await host.modules.core()).combineCauses(causes),

    decodePhoto: (signal, file) =>
      decoding.run(async () => toImageData(await decode(host, signal, file))),

    previewPhoto: (signal, file, maxSide) =>
      decoding.run(async () => {
        const { picture, ...header } = await readPhoto(host, signal, file);
        const pixels = toImageData(picture.intoShrunk(maxSide));
        const { width, height } = pixels;
        const canvas = new OffscreenCanvas(width, height);
        canvas.getContext('2d', { willReadFrequently: true })?.putImageData(pixels, 0, 0);
        const image = await canvas.convertToBlob({ type: 'image/jpeg', quality: PREVIEW_QUALITY });
        return { image, width, height, ...header };
      }),
  };
}

function toImageData(picture: Picture): ImageData {
  const { width } = picture;
  return new ImageData(picture.intoRgba(), width);
}
