import { DATA, NO_DATA } from '../../tests/support/data.ts';
import { expect, test } from '../../tests/support/site.ts';
import { wasmMegabytes, watchMemory } from './memory.ts';

const WARM_UP = 50;
const PHOTOS = 1000;

/** Answers and refusals of several sizes, since each frees its memory by another path. */
const PATHS = [
  'full-size/0.jpg',
  'ulcers/04.jpg',
  'wrong-kind/oct-01.jpg',
  'labelled/normal/phone-10.jpg',
  'labelled/labels.csv',
];

test('memory stays flat over a thousand photos', async ({ host }) => {
  test.skip(!DATA, NO_DATA);
  await watchMemory(host);
  const screener = await host.evaluateHandle(() => kerascreen.createScreener());
  async function megabytesAfter(photos: number): Promise<number> {
    const answered = await screener.evaluate(
      async (screener, [photos, paths]) => {
        const files = await Promise.all(paths.map((path) => blobAt(`/data/photos/${path}`)));
        const batch = Array.from({ length: photos / files.length }, () => files).flat();
        const outcomes = await Promise.allSettled(batch.map((file) => screener.analyzePhoto(file)));
        return outcomes.filter(({ status }) => status === 'fulfilled').length;
      },
      [photos, PATHS] as const,
    );
    expect(answered).toBe((photos * 3) / 5);
    return wasmMegabytes(host.workers()[0]);
  }
  const [warm, last] = [await megabytesAfter(WARM_UP), await megabytesAfter(PHOTOS)];
  console.log(
    `wasm memory: ${warm.toFixed(0)} MB after ${WARM_UP} photos, ${last.toFixed(0)} MB after ${PHOTOS} more`,
  );
  expect(last / warm).toBeLessThan(1.05);
});
