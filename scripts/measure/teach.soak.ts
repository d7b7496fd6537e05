import { once } from 'node:events';
import { createWriteStream, existsSync, mkdirSync, readFileSync, renameSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';

import type { Browser, Page } from '@playwright/test';

import { drawnSet } from '../../tests/support/drawn.ts';
import { expect, test } from '../../tests/support/site.ts';

const FOLDER = 'target/camera-size';
const PHOTOS = 1400;

/** Drawn eyes at 5 megapixels, with a sensor's noise so that they cost as much to decode. */
async function writePhotos(page: Page): Promise<void> {
  const unfinished = `${FOLDER}.partial`;
  const server = createServer((request, response) => {
    const path = join(unfinished, request.url ?? '');
    mkdirSync(dirname(path), { recursive: true });
    void pipeline(request, createWriteStream(path)).then(() => response.end());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  await page.evaluate(
    async ([paths, port]) => {
      const [width, height] = [2576, 1934];
      const [photo, noise] = [0, 1].map(() => new OffscreenCanvas(width, height).getContext('2d'));
      if (!photo || !noise) throw new Error('no canvas');
      const grain = noise.createImageData(width, height);
      grain.data.set(grain.data.map((_, index) => (index % 4 === 3 ? 16 : 255 * Math.random())));
      noise.putImageData(grain, 0, 0);
      for (const path of paths) {
        const drawing = await createImageBitmap(await blobAt(`/drawn/${path}`));
        photo.drawImage(drawing, 0, 0, width, height);
        photo.drawImage(noise.canvas, 0, 0);
        const file = await photo.canvas.convertToBlob({ type: 'image/jpeg', quality: 0.95 });
        const name = path.replace(/^\d+\//, '').replace('.png', '.jpg');
        const upload = { method: 'POST', mode: 'no-cors', body: await file.arrayBuffer() } as const;
        await fetch(`http://127.0.0.1:${port}/${name}`, upload);
      }
    },
    [drawnSet(PHOTOS / 10), (server.address() as AddressInfo).port] as const,
  );
  server.close();
  renameSync(unfinished, FOLDER);
}

/** The memory of all the browser's processes, with shared pages divided among their users. */
async function gigabytes(browser: Browser): Promise<number> {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  await session.detach();
  const kilobytes = processInfo.map(({ id }) => {
    const path = `/proc/${id}/smaps_rollup`;
    return existsSync(path) ? Number(/^Pss:\s+(\d+)/m.exec(readFileSync(path, 'utf8'))?.[1]) : 0;
  });
  return kilobytes.reduce((sum, it) => sum + it) / 1e6;
}

test('camera-size photos are written', async ({ host }) => {
  test.skip(existsSync(FOLDER), 'they are there already');
  await writePhotos(host);
  expect(existsSync(`${FOLDER}/fungal`)).toBe(true);
});

test('1,400 camera-size photos teach in ten minutes and 1.5 GB', async ({ host, browser }) => {
  await host.evaluate(() => (document.body.innerHTML = '<input type="file" webkitdirectory>'));
  await host.locator('input').setInputFiles(FOLDER);
  let peak = 0;
  const watch = async (): Promise<number> => (peak = Math.max(await gigabytes(browser), peak));
  const watching = setInterval(() => void watch(), 1000);

  const { seconds, read, megabytes, count, card } = await host.evaluate(async () => {
    const picked = [...(document.querySelector('input')?.files ?? [])];
    const files = picked.map((file) => ({ path: file.webkitRelativePath, file }));
    const start = performance.now();
    const elapsed = (): number => (performance.now() - start) / 1000;
    let read = 0;
    const screener = await kerascreen.createScreener();
    const onProgress = (): number => (read = elapsed());
    const { card } = await screener.teach({ task: 'cause', files }, { onProgress });
    const megabytes = picked.reduce((sum, file) => sum + file.size, 0) / picked.length / 1e6;
    return { seconds: elapsed(), read, megabytes, count: files.length, card };
  });
  clearInterval(watching);

  console.log(
    `${count} photos of ${megabytes.toFixed(1)} MB: read in ${read.toFixed(0)} s, taught in ` +
      `${seconds.toFixed(0)} s, at most ${peak.toFixed(2)} GB. ${card.summary}`,
  );
  expect(count).toBe(PHOTOS);
  expect(card.classes.filter(({ auc }) => auc > 0.95)).toHaveLength(5);
  expect(seconds).toBeLessThan(600);
  expect(peak).toBeLessThan(1.5);
});
