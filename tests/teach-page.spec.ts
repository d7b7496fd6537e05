import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

import type { Page } from '@playwright/test';

import type { PhotoResult } from '../www/src/kerascreen.ts';
import { accessibilityFaults } from './support/accessibility.ts';
import { DATA, NO_DATA, photoPath } from './support/data.ts';
import { demonstration } from './support/packs.ts';
import { expect, SITE, test } from './support/site.ts';
import { chooseFolder, drop, openTeach, press } from './support/teach.ts';

const counts = (page: Page) => page.locator('.counts tbody tr');
const list = (page: Page, name: string) => page.locator(`[data-list=${name}] summary`);

test('a dropped folder is reviewed, relabelled and read', async ({ page }, info) => {
  const folder = info.outputPath('clinic');
  const drawings = {
    'Fusarium/p1/a.png': 'fungal',
    'Fusarium/p1/again.png': 'fungal',
    'Fusarium/p2/a.png': 'viral',
    'HSV/p3/a.png': 'viral',
    'no growth/p4/a.png': 'amebic',
  };
  for (const [path, name] of Object.entries(drawings)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    copyFileSync(demonstration(`cause-${name}.png`), join(folder, path));
  }
  writeFileSync(join(folder, 'HSV/p3/broken.png'), 'not a picture');

  await openTeach(page, 'Cause from a photo');
  await drop(page, folder);
  await expect(counts(page)).toHaveText([/Fungal\s*3\s*2/, /Viral\s*2\s*1/]);
  await expect(page.getByLabel('Class for no growth')).toHaveValue('');
  await expect(page.locator('[data-refusal=too-little-data]')).toBeVisible();
  await expect(page.locator('article.photo')).toHaveCount(0);

  await press(page, 'Read 6 photos');
  await expect(list(page, 'refused')).toBeVisible();
  await expect(list(page, 'conflicts')).toHaveText('1 photo with conflicting labels');
  await list(page, 'refused').click();
  await expect(
    page.locator('[data-list=refused] li').filter({ hasText: 'broken.png' }),
  ).toBeVisible();
  await expect(counts(page)).toHaveText([/Fungal\s*1\s*1/]);
  expect(await accessibilityFaults(page)).toEqual([]);

  await page.getByLabel('Class for HSV').selectOption('fungal');
  await expect(list(page, 'conflicts')).toBeHidden();
  await expect(counts(page)).toHaveText([/Fungal\s*2\s*/]);
  await expect(page.getByRole('button', { name: /^Read/ })).toHaveCount(0);

  const late = info.outputPath('late');
  mkdirSync(join(late, 'MRSA'), { recursive: true });
  copyFileSync(demonstration('cause-bacterial.png'), join(late, 'MRSA/b.png'));
  await chooseFolder(page, late);
  await expect(page.getByRole('button', { name: 'Read 1 photo' })).toBeVisible();

  await expect(page.locator('kera-screen')).toHaveJSProperty('hasCase', true);
  await press(page, 'Start again');
  await expect(page.locator('kera-screen')).toHaveJSProperty('hasCase', false);
});

test('a table teaches a keratoconus pack, and a bad one says why', async ({ page }) => {
  test.skip(!DATA, NO_DATA);
  await openTeach(page, 'Keratoconus');
  const picker = page.locator('kera-screen-teach input[type=file]');
  await picker.setInputFiles({
    name: 'a.csv',
    mimeType: 'text/csv',
    buffer: Buffer.from('a,b\n1,2'),
  });
  await press(page, 'Fit and test');
  await expect(page.locator('kera-screen-teach [data-refusal]')).toBeVisible();

  await picker.setInputFiles(`${DATA!}/corvis/labelled-eyes.csv`);
  await press(page, 'Fit and test');
  await press(page, 'Install this pack');
  await expect(page.getByText('Installed and in use')).toBeVisible();
  await expect(page.locator('kera-screen-results')).toContainText('AUC');
  expect(await accessibilityFaults(page)).toEqual([]);
});

test('real photos teach a pack that outlasts a reload and agrees with the command line', async ({
  page,
}, info) => {
  test.skip(!DATA, NO_DATA);
  await openTeach(page, 'Lesion in a photo');
  await chooseFolder(page, photoPath('labelled'));
  await press(page, 'Read 118 photos');
  await expect(page.locator('[data-work=reading]')).toContainText('left');
  await press(page, 'Cancel');
  await page.getByRole('button', { name: /^Read (?!118)\d+ photos/ }).click();
  await page.getByLabel('Name of the pack').fill('Our clinic');
  await press(page, 'Fit and test');
  await page.getByRole('button', { name: 'Install this pack' }).click();
  await expect(page.getByText('Installed and in use')).toBeVisible();

  const saving = page.waitForEvent('download');
  await press(page, 'Export the pack');
  const pack = info.outputPath('taught.kspack');
  await (await saving).saveAs(pack);

  await page.goto(SITE);
  await page.getByRole('navigation').getByRole('button', { name: 'Models' }).click();
  await expect(page.locator('[data-origin=installed][data-in-use]')).toContainText('Our clinic');

  await page.goto('/');
  const photos = ['keratitis/phone-00.jpg', 'normal/slit-a-10.jpg', 'other/slit-a-19.jpg'];
  const browser = await page.evaluate(async (paths) => {
    const screener = await kerascreen.createScreener();
    const analyse = async (path: string) =>
      screener.analyzePhoto(await blobAt(`/data/photos/labelled/${path}`));
    return Promise.all(paths.map(analyse));
  }, photos);
  const paths = photos.map((it) => photoPath(`labelled/${it}`));
  const lines = execFileSync('target/debug/kerascreen', [
    'analyze',
    '--json',
    '--pack',
    pack,
    ...paths,
  ]);
  const native = String(lines)
    .trim()
    .split('\n')
    .map((it) => JSON.parse(it) as PhotoResult);

  expect(native).toHaveLength(photos.length);
  for (const [index, { lesion, evidence }] of browser.entries()) {
    expect(evidence.pack).toContain(`${native[index]!.evidence.pack}@`);
    expect(Math.abs(lesion.probability - native[index]!.lesion.probability)).toBeLessThan(1e-3);
  }
});
