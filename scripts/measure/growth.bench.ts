/** How time and memory grow from a usual input to one ten times its size. */

import { readFileSync } from 'node:fs';

import type { JSHandle, Page } from '@playwright/test';

import { simulateExam } from '../../tests/support/corvis.ts';
import { DATA, NO_DATA } from '../../tests/support/data.ts';
import { test } from '../../tests/support/site.ts';
import type { Screener } from '../../www/src/kerascreen.ts';
import { wasmMegabytes, watchMemory } from './memory.ts';
import { median } from './report.ts';

const ROUNDS = 3;

type Call = (screener: Screener) => Promise<unknown>;

/** `prepare` makes the input at some multiple of the usual size. Each size gets a fresh worker. */
async function compareSizes(
  page: Page,
  what: string,
  prepare: (multiple: number) => Promise<JSHandle<Call>>,
): Promise<void> {
  await watchMemory(page);
  const found: [number, number][] = [];
  for (const multiple of [1, 10]) {
    const call = await prepare(multiple);
    const screener = await page.evaluateHandle(() => kerascreen.createScreener({ engine: 'cpu' }));
    const times = await call.evaluate(
      async (call, [screener, rounds]) => {
        const times = [];
        for (let round = 0; round <= rounds; round++) {
          const start = performance.now();
          await call(screener);
          times.push(performance.now() - start);
        }
        return times.slice(1);
      },
      [screener, ROUNDS] as const,
    );
    found.push([median(times), await wasmMegabytes(page.workers().at(-1))]);
    await screener.evaluate((it) => it.destroy());
  }
  const [[time, memory], [largeTime, largeMemory]] = found as [[number, number], [number, number]];
  const growth = (from: number, to: number, unit: string): string =>
    `${from.toFixed(0)} to ${to.toFixed(0)} ${unit} (${(to / from).toFixed(1)} times)`;
  console.log(`${what}: ${growth(time, largeTime, 'ms')}; ${growth(memory, largeMemory, 'MB')}`);
}

test('photo pixels', async ({ host }) => {
  test.skip(!DATA, NO_DATA);
  await compareSizes(host, 'A photo of 5 and 50 megapixels', (multiple) =>
    host.evaluateHandle(async (multiple): Promise<Call> => {
      const photo = await createImageBitmap(await blobAt('/data/photos/full-size/0.jpg'));
      const scale = Math.sqrt((5e6 * multiple) / photo.width / photo.height);
      const canvas = new OffscreenCanvas(scale * photo.width, scale * photo.height);
      canvas.getContext('2d')?.drawImage(photo, 0, 0, canvas.width, canvas.height);
      const file = await canvas.convertToBlob({ type: 'image/jpeg', quality: 0.92 });
      return (screener) => screener.analyzePhoto(file);
    }, multiple),
  );
});

test('video frames', async ({ host }) => {
  const { url } = simulateExam(1);
  await compareSizes(host, 'An exam of 140 and 1,400 stills', (multiple) =>
    host.evaluateHandle(
      async ([multiple, url]): Promise<Call> => {
        const screener = await kerascreen.createScreener();
        const { width, frames } = await screener.corvisFootage([await blobAt(url)]);
        screener.destroy();
        const stills: Blob[] = [];
        for (const frame of frames) {
          const levels = new Uint8ClampedArray(4 * frame.length);
          frame.forEach((level, index) => levels.set([level, level, level, 255], 4 * index));
          const canvas = new OffscreenCanvas(width, frame.length / width);
          canvas.getContext('2d')?.putImageData(new ImageData(levels, width), 0, 0);
          stills.push(await canvas.convertToBlob());
        }
        // The eye stays at rest after the puff.
        const still = (index: number): Blob => stills[Math.min(index, stills.length - 1)] as Blob;
        const files = Array.from(
          { length: multiple * stills.length },
          (_, index) => new File([still(index)], `frame${index + 1}.png`),
        );
        // Any other length than the device's own needs its scale to be given.
        const scale = { mmPerPxX: 0.015, mmPerPxY: 0.015, thicknessUmPerPx: 25, frameMs: 0.231 };
        return (screener) => screener.analyzeCorvis(files, scale);
      },
      [multiple, url] as const,
    ),
  );
});

test('table rows', async ({ host }) => {
  await compareSizes(host, 'A table of 1,000 and 10,000 eyes', (multiple) =>
    host.evaluateHandle((multiple): Call => {
      const row = (index: number): string =>
        `7.${index % 9},1.0${index % 7},${450 + (index % 130)},7`;
      const rows = Array.from({ length: 1000 * multiple }, (_, index) => row(index));
      const header = 'A1 Time [ms],Def. Amp. Max [mm],CCT,Radius [mm]';
      const file = new Blob([[header, ...rows].join('\n')]);
      return (screener) => screener.classifyTable(file);
    }, multiple),
  );
});

test('prescription length', async ({ host }) => {
  const prescriptions = readFileSync('crate/screen/tests/prescriptions/styles.txt', 'utf8')
    .replace(/^#.*| => .*/gm, '')
    .replaceAll('\\n', '\n');
  await compareSizes(host, 'Medication text of 10 and 100 kB', (multiple) =>
    host.evaluateHandle(
      (text): Call =>
        (screener) =>
          screener.parseMedication(text),
      Buffer.alloc(10_000 * multiple, prescriptions).toString(),
    ),
  );
});
