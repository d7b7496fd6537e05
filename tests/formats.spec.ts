import { readdirSync, readFileSync } from 'node:fs';

import type { Page } from '@playwright/test';

import { accessibilityFaults } from './support/accessibility.ts';
import { DATA, NO_DATA } from './support/data.ts';
import { expect, SITE, test } from './support/site.ts';

const FORMS = 'crate/rare/tests/forms';
const TABLE = 'ID\tA1 Time\tDef. Amp. Max\tCCT (µm)\tRadius\r\n王\t7,1\t1,3\t440\t5,3\r\n';

const picker = (page: Page) => page.locator('input[type=file]').first();

test('every form decodes to the original, and only rare ones fetch their module', async ({
  host,
}) => {
  const fetched: string[] = [];
  host.context().on('request', (request) => fetched.push(request.url()));
  const errorOf = await host.evaluateHandle(async () => {
    const screener = await kerascreen.createScreener();
    const decode = async (name: string) => screener.decodePhoto(await blobAt(`/forms/${name}`));
    const original = await decode('original.png');
    return async (name: string) => {
      const { width, data } = await decode(name);
      const total = data.reduce((sum, it, at) => sum + Math.abs(it - original.data[at]!), 0);
      return width === original.width ? total / (data.length * 0.75) : Infinity;
    };
  });
  const check = async (name: string) => {
    const error = await errorOf.evaluate((measure, it) => measure(it), name);
    expect(error, name).toBeLessThanOrEqual(name.includes('exact') ? 0 : 3);
  };

  for (const name of ['cmyk.jpg', 'p3.webp', 'exact-lzw.tif']) await check(name);
  expect(fetched.join()).not.toContain('rare');
  for (const name of readdirSync(FORMS)) if (!/grey|refused/.test(name)) await check(name);
  expect(fetched.filter((it) => it.includes('rare_bg'))).toHaveLength(1);
});

test('a real eye gets the same finding from inside a DICOM file', async ({ host }) => {
  test.skip(!DATA, NO_DATA);
  const [plain, wrapped] = await host.evaluate(async () => {
    const screener = await kerascreen.createScreener({ engine: 'cpu' });
    const photo = await blobAt('/data/photos/ulcers/04.jpg');
    const { width, height, data } = await screener.decodePhoto(photo);
    // Implicit VR, with no preamble.
    const element = (group: number, number: number, value: BlobPart) => [
      Uint16Array.of(group, number),
      Uint32Array.of(new Blob([value]).size),
      value,
    ];
    const word = (number: number, value: number) => element(0x28, number, Uint16Array.of(value));
    const rgb = data.filter((_, at) => at % 4 < 3);
    const dicom = new Blob([
      ...element(8, 8, 'ORIGINAL'),
      ...word(2, 3),
      ...element(0x28, 4, 'RGB '),
      ...[word(0x10, height), word(0x11, width), word(0x100, 8)].flat(),
      ...element(0x7fe0, 0x10, rgb),
    ]);
    return Promise.all([photo, dicom].map(async (it) => (await screener.analyzePhoto(it)).lesion));
  });
  expect(plain?.verdict).toBe('seen');
  expect(wrapped).toEqual(plain);
});

test('a DICOM file offers its eye, and objects to the other', async ({ page }) => {
  await page.goto(SITE);
  await picker(page).setInputFiles(`${FORMS}/exact-frames-left.dcm`);
  const photo = page.getByRole('article');
  await expect(photo).toContainText('The file has 2 frames. Only the first is assessed.');
  await expect(photo.locator('[data-eye]')).toHaveCount(0);

  await photo.locator('.eye-picker').getByText('Right').click();
  await expect(photo.locator('[data-file-eye][role=alert]')).toContainText('as a left eye');
  expect(await accessibilityFaults(page)).toEqual([]);
  await photo.getByRole('button', { name: 'Use for the left eye' }).click();
  await expect(photo.locator('[data-eye=left]')).toBeVisible();
  await expect(photo.locator('[data-file-eye]')).toHaveCount(0);
});

test('in a folder, litter is passed over and every other file gets an answer', async ({ page }) => {
  const file = (name: string, buffer: Buffer) => ({ name, mimeType: '', buffer });
  const form = (name: string) => readFileSync(`${FORMS}/${name}`);
  const litter = Buffer.from('d0cf11e0a1b11ae1', 'hex');
  await page.goto(SITE);
  await picker(page).setInputFiles([
    ...['.DS_Store', '._a.heic', 'Thumbs.db'].map((name) => file(name, litter)),
    file('cut.dcm', form('exact-right.dcm').subarray(0, 2000)),
    file('444.heic', form('refused-444.heic')),
    file('misnamed.jpg', form('plain.heic')),
  ]);
  await expect(page.getByRole('heading', { name: '3 photos' })).toBeVisible();
  const photo = (name: string) => page.getByRole('article', { name });
  await expect(photo('cut.dcm').locator('[data-refusal=corrupt-file]')).toBeVisible();
  await expect(photo('444.heic').locator('[data-refusal=unsupported-format]')).toBeVisible();
  await expect(photo('misnamed.jpg').locator('img').first()).toBeVisible();
});

test('a table in UTF-16 reads as it does in UTF-8, and a workbook is opened', async ({ host }) => {
  const workbook = readFileSync('crate/rare/tests/tables/two-tables.xlsx');
  const files = [Buffer.from(TABLE), Buffer.from(`\ufeff${TABLE}`, 'utf16le'), workbook];
  const [clean, unicode, twoSheets] = await host.evaluate(
    async (contents) => {
      const screener = await kerascreen.createScreener();
      const classify = (bytes: number[]) =>
        screener.classifyTable(new Blob([Uint8Array.from(bytes)])).catch(String);
      return Promise.all(contents.map(classify));
    },
    files.map((it) => [...it]),
  );
  expect(clean).toMatchObject([{ label: '王', outcome: { Ok: { verdict: 'suspect' } } }]);
  expect(unicode).toEqual(clean);
  expect(twoSheets).toContain('several sheets (Right, Left)');
});
