import { readdirSync } from 'node:fs';

import type { Page } from '@playwright/test';

import { DATA, NO_DATA, photoPath } from '../../tests/support/data.ts';
import { test } from '../../tests/support/site.ts';
import { loadPeer, PEER } from './peer.ts';
import { compare, type Timed } from './report.ts';

const PHOTOS = {
  'A 300 x 200 JPEG': 'ulcers/04.jpg',
  'A camera-size JPEG': 'full-size/0.jpg',
};

/** The obvious way to do it: the browser's decoder, a canvas resize, and one pass of the peer. */
async function loadPeerPipeline(page: Page) {
  return (await loadPeer(page)).evaluateHandle((run) => async (photo: Blob) => {
    const context = new OffscreenCanvas(224, 224).getContext('2d', { willReadFrequently: true });
    if (!context) throw new Error('no canvas');
    context.imageSmoothingQuality = 'high';
    context.drawImage(await createImageBitmap(photo), 0, 0, 224, 224);
    const { data } = context.getImageData(0, 0, 224, 224);
    const input = new Float32Array(3 * 224 * 224);
    for (let index = 0; index < input.length; index++) {
      input[index] = (data[4 * (index % 224 ** 2) + Math.floor(index / 224 ** 2)] ?? 0) / 255;
    }
    return run(input) as Promise<unknown>;
  });
}

async function timePhoto(
  analyse: (photo: Blob) => Promise<unknown>,
  path: string,
): Promise<number> {
  const photo = await blobAt(`/data/photos/${path}`);
  const start = performance.now();
  await analyse(photo);
  return performance.now() - start;
}

test('photo to verdict and heat map', async ({ host }) => {
  test.skip(!DATA, NO_DATA);
  const peer = await loadPeerPipeline(host);
  const ours = await host.evaluateHandle(async () => {
    const screener = await kerascreen.createScreener({ engine: 'cpu' });
    return (photo: Blob) => screener.analyzePhoto(photo) as Promise<unknown>;
  });
  for (const [what, path] of Object.entries(PHOTOS)) {
    await compare(
      `${what} to verdict`,
      () => ours.evaluate(timePhoto, path),
      `browser decoder and ${PEER}`,
      () => peer.evaluate(timePhoto, path),
    );
  }
});

test('a batch of 100 photos', async ({ host }) => {
  test.skip(!DATA, NO_DATA);
  const folder = photoPath('labelled');
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  const paths = names.filter((name) => name.endsWith('.jpg')).slice(0, 100);
  const time =
    (isBatch: boolean): Timed =>
    () =>
      host.evaluate(
        async ([paths, isBatch]) => {
          const photos = await Promise.all(
            paths.map((it) => blobAt(`/data/photos/labelled/${it}`)),
          );
          const screener = await kerascreen.createScreener({ engine: 'cpu' });
          const analyse = (photo: Blob): Promise<unknown> =>
            screener.analyzePhoto(photo).catch(String);
          await analyse(photos[0] as Blob);
          // Starting the added workers counts.
          const start = performance.now();
          if (isBatch) await Promise.all(photos.map(analyse));
          else for (const photo of photos) await analyse(photo);
          const time = performance.now() - start;
          screener.destroy();
          return time;
        },
        [paths, isBatch] as const,
      );
  const rounds = { warmUps: 0, rounds: 3 };
  await compare('100 photos at once', time(true), 'one at a time', time(false), rounds);
});
