import { gzipSync } from 'node:zlib';

import type { Page } from '@playwright/test';

import type { Refusal } from '../www/src/kerascreen.ts';
import type { EngineChoice } from '../www/src/protocol.ts';
import { largestDifference } from './support/compare.ts';
import { DATA, NO_DATA } from './support/data.ts';
import { asFile, chequers } from './support/pictures.ts';
import { expect, patchWorker, test } from './support/site.ts';

const ULCER = '/data/photos/labelled/keratitis/phone-00.jpg';

const open = (host: Page, engine?: EngineChoice) =>
  host.evaluateHandle((engine) => kerascreen.createScreener({ engine }), engine);

/** The code that analysing a file is refused with. */
async function refusalOf(
  screener: Awaited<ReturnType<typeof open>>,
  file: Awaited<ReturnType<typeof asFile>>,
) {
  return screener.evaluate(
    (screener, file) =>
      screener.analyzePhoto(file).then(
        () => 'accepted',
        (error: unknown) => (error as Refusal).code,
      ),
    file,
  );
}

test('a real photo gets the same finding on every engine', { tag: '@slow' }, async ({ host }) => {
  test.skip(!DATA, NO_DATA);
  const analyse = async (engine: EngineChoice) =>
    (await open(host, engine)).evaluate(async (screener, path) => {
      const result = await screener.analyzePhoto(await blobAt(path));
      screener.destroy();
      return result;
    }, ULCER);

  const cpu = await analyse('cpu');
  expect(cpu).toMatchObject({ engine: 'cpu', lesion: { verdict: 'seen' }, cause: null });
  expect(Math.max(...cpu.heatMap.values)).toBeGreaterThan(0.5);
  for (const engine of ['webgpu', 'wonnx'] as const) {
    const gpu = await analyse(engine);
    expect(gpu).toMatchObject({ engine, lesion: { verdict: 'seen' } });
    expect(Math.abs(gpu.lesion.probability - cpu.lesion.probability)).toBeLessThan(1e-3);
    expect(largestDifference(gpu.heatMap.values, cpu.heatMap.values)).toBeLessThan(1e-3);
  }
});

test('the first answer costs at most 1.9 MB of code and 8 MB of weights', async ({ page }) => {
  const bodies: Promise<[string, Buffer]>[] = [];
  await page.context().route('**/clinic/**', async (route) => {
    const response = await route.fetch();
    bodies.push(response.body().then((body) => [response.url(), body]));
    await route.fulfill({ response });
  });
  await page.goto('/clinic/kerascreen/');
  await page
    .locator('input[type=file]')
    .first()
    .setInputFiles(await chequers(page, 'a.png'));
  await expect(page.locator('[data-refusal]')).toBeVisible();

  let [code, weights] = [0, 0];
  for (const [url, body] of await Promise.all(bodies)) {
    if (/\.(onnx|kspack)$/.test(url)) weights += body.length;
    else code += gzipSync(body).length;
  }
  console.log(`code: ${code} bytes gzipped; weights: ${weights} bytes`);
  expect(code).toBeGreaterThan(500_000);
  expect(code).toBeLessThanOrEqual(1_900_000);
  expect(weights).toBeGreaterThan(1_000_000);
  expect(weights).toBeLessThanOrEqual(8_000_000);
});

test('bad files are refused with their codes, and the next file is still answered', async ({
  host,
}) => {
  const jpeg = await chequers(host, 'a.jpg', 'image/jpeg');
  const screener = await open(host);
  const cases = [
    [Buffer.from('%PDF-1.7 a report'), 'unsupported-format'],
    [Buffer.alloc(0), 'corrupt-file'],
    [jpeg.buffer.subarray(0, jpeg.buffer.length / 2), 'corrupt-file'],
    [jpeg.buffer, 'not-an-eye'],
  ] as const;
  for (const [buffer, code] of cases) {
    expect(await refusalOf(screener, await asFile(host, { ...jpeg, buffer }))).toBe(code);
  }
});

test('decodePhoto returns the pixels that the browser shows', async ({ host }) => {
  const file = await asFile(host, await chequers(host, 'a.png'));
  const result = await (
    await open(host)
  ).evaluate(async (screener, file) => {
    const { width, height, data } = await screener.decodePhoto(file);
    const context = new OffscreenCanvas(width, height).getContext('2d')!;
    context.drawImage(await createImageBitmap(file), 0, 0);
    const shown = context.getImageData(0, 0, width, height).data;
    return { width, height, isSame: shown.every((value, index) => value === data[index]) };
  }, file);
  expect(result).toEqual({ width: 640, height: 480, isSame: true });
});

test('misuse, aborting and destroying each reject', async ({ host }) => {
  const outcomes = await (
    await open(host)
  ).evaluate(async (screener) => {
    const why = (call: Promise<unknown>) =>
      call.then(
        () => 'resolved',
        (error: unknown) => (error instanceof DOMException ? error.name : (error as Refusal).code),
      );
    const file = new Blob(['text']);
    const abort = new AbortController();
    const aborted = why(screener.analyzePhoto(file, { signal: abort.signal }));
    abort.abort();
    const outcomes = {
      engine: await why(kerascreen.createScreener({ engine: 'cuda' as 'cpu' })),
      path: await why(screener.analyzePhoto('eye.jpg' as unknown as Blob)),
      model: await why(screener.loadNetwork(file)),
      aborted: await aborted,
    };
    const inFlight = why(screener.analyzePhoto(file));
    screener.destroy();
    return { ...outcomes, inFlight: await inFlight, later: await why(screener.decodePhoto(file)) };
  });
  expect(outcomes).toEqual({
    engine: 'bad-input',
    path: 'bad-input',
    model: 'unsupported-format',
    aborted: 'AbortError',
    inFlight: 'engine-unavailable',
    later: 'engine-unavailable',
  });
  await expect.poll(() => host.workers()).toEqual([]);
});

test('without a GPU, auto runs on the CPU and the GPU engines fail', async ({ host }) => {
  await patchWorker(host, () => {
    navigator.gpu.requestAdapter = () => Promise.resolve(null);
  });
  const file = await asFile(host, await chequers(host, 'a.png'));
  expect(await refusalOf(await open(host, 'auto'), file)).toBe('not-an-eye');
  expect(await refusalOf(await open(host, 'webgpu'), file)).toBe('engine-unavailable');
  expect(await refusalOf(await open(host, 'wonnx'), file)).toBe('engine-unavailable');
});

test('auto never opens a software adapter', async ({ host }) => {
  await patchWorker(host, () => {
    Object.defineProperty(GPUAdapterInfo.prototype, 'isFallbackAdapter', {
      get: () => (console.info('asked'), true),
    });
    GPUAdapter.prototype.requestDevice = () => (
      console.info('opened'),
      new Promise(() => undefined)
    );
  });
  const said: string[] = [];
  host.on('console', (message) => said.push(message.text()));
  const screener = await open(host);
  await screener.evaluate((screener) => screener.preparePhotos());
  await expect.poll(() => said).toContain('asked');
  await host.waitForTimeout(1000);
  expect(said).not.toContain('opened');
});
