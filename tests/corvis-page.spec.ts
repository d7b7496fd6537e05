import { linkSync, mkdirSync, rmSync } from 'node:fs';

import type { Page } from '@playwright/test';

import { accessibilityFaults } from './support/accessibility.ts';
import { simulateExam } from './support/corvis.ts';
import { chequers } from './support/pictures.ts';
import { expect, SITE, test } from './support/site.ts';

const picker = (page: Page) => page.locator('input[type=file]').first();
const panel = (page: Page) => page.locator('kera-screen-corvis');
const exam = (page: Page) => panel(page).getByRole('article');

// Nothing here may wait for the photo weights, so they never come.
test.beforeEach(async ({ page }) => {
  await page.context().route('**/*.onnx', () => undefined);
  await page.goto(SITE);
});

test('the example says that it is simulated, plays, and qualifies the fellow eye', async ({
  page,
}) => {
  const complaints: string[] = [];
  page.on('console', (message) => message.type() === 'error' && complaints.push(message.text()));
  await page.getByRole('button', { name: 'Keratoconus', exact: true }).click();
  await panel(page).getByRole('button', { name: 'Try an example' }).click();
  await expect(exam(page).locator('[data-verdict=suspect]')).toContainText('AUC');
  await expect(exam(page)).toContainText('Simulated: not a real eye');

  const stage = exam(page).locator('.stage');
  await expect(stage.locator('path')).toHaveCount(2);
  const dented = await stage.screenshot();
  await exam(page).getByRole('button', { name: 'A1', exact: true }).click();
  await expect(exam(page).locator('.clock')).toHaveText(/^[67]\.\d\d ms$/);
  expect((await stage.screenshot()).equals(dented)).toBe(false);
  await exam(page).getByRole('button', { name: 'Play' }).click();
  await expect(exam(page).locator('.clock')).toHaveText(/^1\d\./);

  await panel(page).locator('[data-side=left] button').click();
  const finding = exam(page).locator('[data-verdict=not-suspect]');
  await expect(finding).toContainText(
    /clears no eye for surgery without tomography.*\d+% \(\d+ of 60\) of subclinical/,
  );
  await exam(page).getByLabel('Cross-linking').check();
  await expect(finding.locator('[data-qualifier]')).toHaveText([/cross-linking/, /fellow eye/]);
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    expect(await accessibilityFaults(page)).toEqual([]);
  }
  await finding.getByRole('button', { name: 'Model card' }).click();
  await expect(page.getByRole('dialog')).toContainText('Two inputs are stand-ins');
  expect(complaints).toEqual([]);
});

test(
  'sixty videos give thirty paired rows that can be sorted',
  { tag: '@slow' },
  async ({ page }, { outputDir }) => {
    const sources = [simulateExam(1), simulateExam(2)].sort(
      (a, b) => a.truth.cctUm - b.truth.cctUm,
    );
    rmSync(outputDir, { recursive: true, force: true });
    mkdirSync(outputDir, { recursive: true });
    const paths = Array.from({ length: 60 }, (_, index) => {
      const [patient, side] = [1 + (index % 30), index < 30 ? 'Left' : 'Right'];
      const path = `${outputDir}/Name${patient}_Given_${side}_20250301_09${10 + patient}00.avi`;
      linkSync(sources[patient === 17 && side === 'Right' ? 0 : 1]!.path, path);
      return path;
    });
    await picker(page).setInputFiles(paths);
    const rows = page.locator('kera-screen-worklist tbody tr');
    await expect(rows.locator('[data-verdict]')).toHaveCount(60, { timeout: 120_000 });
    await expect(rows.locator('th')).toHaveText(
      Array.from({ length: 30 }, (_, index) => `Name${index + 1}, Given`),
    );
    await expect(rows.filter({ hasText: /CCT\s−\d/ })).toHaveText([/Name17,/]);
    await page.getByRole('button', { name: 'Right eye' }).click();
    await expect(rows.first()).toContainText('Name17,');
  },
);

test('a calibration is stored without patient data, and can be forgotten', async ({ page }) => {
  const { path, truth } = simulateExam(1);
  const cct = exam(page).locator('[data-field=cctUm] strong');
  const printed = String(Math.round(1.04 * truth.cctUm));
  await picker(page).setInputFiles(path);
  await exam(page).getByText('Calibrate with this exam').click();
  for (const [name, value] of Object.entries({ ...truth, cctUm: 0.5 }))
    await exam(page).locator(`[name=${name}]`).fill(value.toFixed(2));
  await exam(page).getByRole('button', { name: 'Add to the calibration' }).click();
  await expect(exam(page).getByRole('alert')).toContainText('CCT');
  await exam(page).getByLabel('CCT').fill(printed);
  await exam(page).getByRole('button', { name: 'Add to the calibration' }).click();
  await expect(cct).toHaveText(`${printed} µm`);
  const stored = await page.evaluate(
    (key) => localStorage.getItem(key),
    `kerascreen:${SITE}:corvis-calibration`,
  );
  expect(Object.keys(JSON.parse(stored!) as object)).toEqual([
    'version',
    'exams',
    'means',
    'squaredDeviations',
  ]);

  await page.reload();
  await picker(page).setInputFiles(path);
  await expect(cct).toHaveText(`${printed} µm`);
  await page.getByRole('button', { name: 'Forget the calibration' }).click();
  await expect(exam(page)).toContainText('scale is assumed');
});

test('tables and typed values get verdicts, and files go by content', async ({ page }) => {
  const table =
    'Name;A1 Time [ms];Def. Amp. Max [mm];CCT;Radius [mm]\n<b>Jo</b>;7,1;1,3;440;5,3\nAl;7,6;1,05;0,57;7,5\n';
  await picker(page).setInputFiles({
    name: 'photo.jpg',
    mimeType: 'image/jpeg',
    buffer: Buffer.from(table),
  });
  await expect(panel(page).locator('tr[data-verdict=suspect]')).toContainText('<b>Jo</b>');
  await expect(panel(page).locator('tr[data-refusal=bad-input]')).toContainText('CCT');

  const typed = page.locator('kera-screen-typed');
  await page.getByRole('button', { name: 'Details of line 2' }).click();
  await expect(typed.locator('[data-verdict=suspect]')).toBeVisible();
  await typed.getByLabel('CCT').fill('610,5');
  await expect(typed.locator('[data-verdict]')).toHaveCount(0);
  await typed.getByRole('button', { name: 'Assess' }).click();
  await expect(typed.locator('[data-verdict=not-suspect]')).toBeVisible();
  expect(await accessibilityFaults(page)).toEqual([]);

  await picker(page).setInputFiles(await chequers(page, 'video.avi'));
  await expect(page.locator('kera-screen-photos').getByRole('article')).toBeVisible();
  await expect(panel(page)).toBeHidden();
});

test('a refused exam keeps its place in the worklist, and stops no other', async ({ page }) => {
  await picker(page).setInputFiles([simulateExam(3, 'blink').path, simulateExam(1).path]);
  await expect(exam(page).locator('[data-refusal=no-cornea]')).toContainText('blink');
  const worklist = page.locator('kera-screen-worklist');
  await expect(worklist).toContainText('Cannot assess');
  await worklist.locator('[data-verdict]').click();
  await expect(exam(page).locator('.stage canvas')).toBeVisible();
  await expect(panel(page).locator('.notice')).toHaveCount(0);
});
