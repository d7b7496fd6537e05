import { mkdirSync, writeFileSync } from 'node:fs';

import type { Page } from '@playwright/test';

import { accessibilityFaults } from './support/accessibility.ts';
import { caseBar, download, giveEye, picker, validateFhir } from './support/case.ts';
import { demonstration, unmarked } from './support/packs.ts';
import { chequers } from './support/pictures.ts';
import { expect, SITE, test } from './support/site.ts';
import { answer, openTab, prescription, summary } from './support/work-up.ts';

const sheet = (page: Page) => page.getByRole('article', { name: 'Corneal screening report' });
const showEye = (page: Page, name: string) => caseBar(page).getByRole('button', { name }).click();
const withoutWeights = (page: Page) => page.context().route('**/*.onnx', () => undefined);

async function saveCase(page: Page) {
  await page.getByRole('button', { name: 'Save case' }).click();
  return download(page, 'Save the file');
}

const asksBeforeLeaving = (page: Page) =>
  page.evaluate(() => !dispatchEvent(new Event('beforeunload', { cancelable: true })));

test('each eye keeps its own work-up, and a new patient starts with nothing', async ({ page }) => {
  await withoutWeights(page);
  await page.goto(SITE);
  expect(await asksBeforeLeaving(page)).toBe(false);
  await picker(page).setInputFiles([await chequers(page, 'a.png'), await chequers(page, 'b.png')]);
  await giveEye(page, 'b.png', 'Left eye');
  await expect(caseBar(page)).toContainText('1 photo or exam is not in');
  expect(await asksBeforeLeaving(page)).toBe(true);

  await openTab(page, 'Work-up');
  await showEye(page, 'Right eye');
  await page.getByLabel('Infiltrate mm').fill('3');
  await expect(summary(page).locator('[data-verdict=sight-threatening]')).toBeVisible();
  await expect(summary(page).locator('img')).toHaveCount(0);
  await showEye(page, 'Left eye');
  await expect(page.getByLabel('Infiltrate mm')).toHaveValue('');
  await expect(summary(page).locator('img')).toHaveAccessibleName(/b\.png/);
  await showEye(page, 'Right eye');
  await expect(page.getByLabel('Infiltrate mm')).toHaveValue('3');

  await openTab(page, 'Report');
  await expect(sheet(page).locator('[data-eye=right] h5')).toHaveText([/Examination/, /Severity/]);
  await expect(sheet(page).locator('[data-eye=left] h5')).toHaveText(['Corneal lesion']);
  await expect(sheet(page)).toContainText('This report is incomplete');
  await expect(page.getByText('1 photo or exam is left out')).toBeVisible();

  await page.getByRole('button', { name: 'New patient' }).click();
  await page.getByRole('button', { name: 'Keep them' }).click();
  await expect(sheet(page)).toBeVisible();
  await page.getByRole('button', { name: 'New patient' }).click();
  await page.getByRole('button', { name: 'Clear everything' }).click();
  await expect(page.getByText('Nothing to report yet')).toBeVisible();
  await expect(page.locator('img, [data-verdict]')).toHaveCount(0);
  expect(await asksBeforeLeaving(page)).toBe(false);
});

test('a dropped folder is read to its depth', async ({ page }, { outputDir }) => {
  await withoutWeights(page);
  await page.goto(SITE);
  const { buffer } = await chequers(page, 'eye.png');
  mkdirSync(`${outputDir}/clinic/monday`, { recursive: true });
  for (const name of ['10.png', '9.png', '.DS_Store', 'monday/1.png'])
    writeFileSync(`${outputDir}/clinic/${name}`, buffer);

  await expect(page.getByRole('button', { name: 'Choose files' })).toBeVisible();
  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files: [`${outputDir}/clinic`], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
    await browser.send('Input.dispatchDragEvent', { type, x: 400, y: 200, data });
  await expect(page.getByRole('article').getByRole('heading')).toHaveText([
    'clinic/9.png',
    'clinic/10.png',
    'clinic/monday/1.png',
  ]);
});

test('a case saved, reopened and followed up gives the same first-visit findings', async ({
  page,
}) => {
  const findings = () =>
    sheet(page).locator('[data-verdict] > :last-child :is(.badge, dl)').allTextContents();
  await page.clock.setFixedTime('2027-01-04T10:00');
  await page.goto(SITE);
  await picker(page).setInputFiles(unmarked('cause'));
  await expect(page.locator('[data-origin=installed]')).toContainText('In use');
  await picker(page).setInputFiles(demonstration('cause-fungal.png'));
  await giveEye(page, 'cause-fungal.png', 'Right eye');
  await page.getByLabel('has active keratitis').check();
  await page.getByRole('button', { name: 'Viral', exact: true }).click();
  await expect(page.locator('.cause:visible')).toHaveAttribute('data-verdict', 'fungal');
  await openTab(page, 'Work-up');
  await answer(page, 'Feathery margin', 'Present').check();
  await page.getByLabel('Infiltrate mm').fill('2,5');
  await prescription(page).fill('G. ofloxacin hourly');
  await openTab(page, 'Report');
  await expect(sheet(page)).toContainText('Ofloxacin');
  const firstVisit = await findings();
  expect(firstVisit.join()).toMatch(/Probability of a lesion.*Looks fungal/s);
  const saved = await saveCase(page);
  expect(saved.buffer.includes('cause-fungal')).toBe(false);
  expect(await asksBeforeLeaving(page)).toBe(false);

  await page.clock.setFixedTime('2027-01-06T10:00');
  await page.reload();
  await picker(page).setInputFiles({ ...saved, name: 'renamed.jpg' });
  await expect(caseBar(page)).toContainText(/saved on 2027-01-04.*the same findings/);
  await expect(page.getByRole('region', { name: 'First visit' }).locator('canvas')).toBeVisible();
  await picker(page).setInputFiles(demonstration('cause-viral.png'));
  const second = page.getByRole('region', { name: 'Second visit' });
  await expect(second.locator('[data-verdict]')).toBeVisible();
  await second.getByLabel('Infiltrate').fill('2');

  await openTab(page, 'Report');
  await expect(sheet(page).locator('[data-kind=follow-up]')).toContainText(
    /Days apart\s+2.*from 2.5 to 2 mm/s,
  );
  expect(await findings()).toEqual(expect.arrayContaining(firstVisit));
  await expect(sheet(page).locator('canvas')).toHaveCount(3);
  validateFhir(JSON.parse((await download(page, 'Save FHIR')).buffer.toString()));

  await openTab(page, 'Models');
  await page.getByRole('button', { name: 'Stop using' }).click();
  await expect(page.locator('kera-screen-models [data-no-pack=cause]')).toBeVisible();
  await openTab(page, 'Report');
  await expect(sheet(page)).toContainText(/was “Looks fungal.*is not shown now/);
});

test('a damaged case, or one that is declined, leaves the patient in hand', async ({ page }) => {
  await withoutWeights(page);
  await page.goto(SITE);
  await openTab(page, 'Work-up');
  await prescription(page).fill('natamycin');
  const saved = await saveCase(page);
  await prescription(page).fill('aciclovir');

  await picker(page).setInputFiles({ ...saved, buffer: saved.buffer.subarray(0, -1) });
  await expect(page.locator('[data-refusal=corrupt-file]')).toContainText('damaged');
  await picker(page).setInputFiles(saved);
  await page.getByRole('button', { name: 'Keep them' }).click();
  await expect(page.getByRole('alert')).toContainText('was not opened');
  await expect(prescription(page)).toHaveValue('aciclovir');

  await picker(page).setInputFiles(saved);
  await page.getByRole('button', { name: 'Clear everything' }).click();
  await expect(prescription(page)).toHaveValue('natamycin');
});

test('the report prints alone, and leaves as a note, a valid FHIR bundle and a table', async ({
  page,
  context,
}) => {
  const typed = '<b>=Jo</b> "\\';
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await withoutWeights(page);
  await page.goto(SITE);
  await page
    .getByRole('region', { name: /^Keratoconus/ })
    .getByRole('button', { name: 'Try' })
    .click();
  await expect(page.locator('kera-screen-worklist [data-verdict]')).toHaveCount(2);
  await openTab(page, 'Work-up');
  await answer(page, 'Dry texture', 'Present').check();
  await page.getByLabel('Acuity').fill(typed);
  await openTab(page, 'Report');
  await giveEye(page, 'Simulated_Example_Right', 'Right eye');
  await giveEye(page, 'Simulated_Example_Left', 'Left eye');
  await page.getByLabel('name or number').fill(typed);
  await expect(sheet(page).locator('header')).toContainText(typed);
  await expect(sheet(page).locator('h4:visible')).toHaveText([/Right/, /Left/, 'Eye not stated']);
  await expect(sheet(page)).toContainText('not for patient care');
  await expect(sheet(page)).not.toContainText('Simulated_Example');
  for (const [colorScheme, width] of [
    ['light', 1440],
    ['dark', 360],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    expect(await accessibilityFaults(page)).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
  }

  await page.evaluate(() => dispatchEvent(new Event('beforeprint')));
  await expect(sheet(page)).toBeVisible();
  await expect(page.getByRole('navigation')).toHaveCount(0);
  await page.evaluate(() => dispatchEvent(new Event('afterprint')));
  expect(await page.evaluate(() => document.adoptedStyleSheets.length)).toBe(0);

  await page.getByRole('button', { name: 'Copy text' }).click();
  await expect(page.getByRole('button', { name: 'Copied' })).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain(`Acuity: ${typed}.`);

  const fhir = (await download(page, 'Save FHIR')).buffer.toString();
  const bundle = JSON.parse(fhir) as { entry: { resource: { resourceType: string } }[] };
  validateFhir(bundle);
  expect(() => validateFhir(JSON.parse(fhir.replace('"status"', '"state"')))).toThrow(/status/);
  expect(new Set(bundle.entry.map((it) => it.resource.resourceType))).toEqual(
    new Set(['DiagnosticReport', 'Device', 'Observation']),
  );
  for (const [, url] of fhir.matchAll(/"reference": "(.*)"/g))
    expect(fhir).toContain(`"fullUrl": "${url!}"`);

  const rows = async () =>
    (await download(page, 'Save CSV')).buffer.toString().trim().split('\r\n');
  expect((await rows()).slice(1).join()).toMatch(/right.*suspect.*left.*not-suspect/);
  await page.getByLabel('Include file names').check();
  expect((await rows())[1]).toContain('Simulated_Example_Right');

  // The exams are measured again from the saved videos, under names that name no one.
  await page.getByLabel('Include file names').uncheck();
  const before = await sheet(page).locator('[data-kind=keratoconus]').allTextContents();
  await page.evaluate(async () => {
    const element = document.querySelector('kera-screen')!;
    await element.addFiles([await element.saveCase()]);
    await element.getReport();
  });
  await openTab(page, 'Report');
  await expect(caseBar(page)).toContainText('the same findings');
  await expect(sheet(page).locator('[data-kind=keratoconus]')).toHaveText(before);
});

test('the home page sets out four papers, and its example leaves the patient empty', async ({
  page,
}) => {
  await withoutWeights(page);
  await page.goto(SITE);
  await expect(page.locator('.paper').getByRole('link')).toHaveCount(4);
  await page
    .getByRole('region', { name: /^Fungal/ })
    .getByRole('button', { name: 'Try' })
    .click();
  await expect(page.getByRole('dialog').locator('[data-verdict=suspect]')).toContainText('0.931');
  expect(await accessibilityFaults(page)).toEqual([]);
  await expect(caseBar(page)).toBeHidden();
});

test('a host chooses pages, passes files in, and hears of them under the right case', async ({
  host,
}) => {
  await withoutWeights(host);
  const heard = await host.evaluate(async () => {
    const element = document.createElement('kera-screen');
    Object.assign(element, { modules: 'keratoconus report', theme: 'dark', caseId: 'first' });
    const heard: unknown[][] = [];
    for (const name of kerascreen.EVENT_NAMES)
      element.addEventListener(name, ({ detail }) =>
        heard.push([name, detail.caseId, 'name' in detail && detail.name]),
      );
    document.body.append(element);
    const table = 'A1 Time,Def. Amp. Max,CCT,Radius\n7.1,1.3,440,5.3\n';
    const late = element.addFiles([new File([table], 'first.csv')]);
    element.caseId = 'second';
    await element.addFiles([new File([table], 'second.csv'), new File(['?'], 'photo.jpg')]);
    await late;
    const csv = await element.getCsv();
    return { heard, lines: csv.trim().split('\n').length, unsaved: element.hasUnsavedFindings };
  });
  expect(heard).toEqual({
    heard: [
      ['kera-cleared', 'first', false],
      ['kera-refusal', 'second', false],
      ['kera-table', 'second', 'second.csv'],
    ],
    lines: 2,
    unsaved: false,
  });
  await expect(host.getByRole('navigation').getByRole('button')).toHaveText([
    'Keratoconus',
    'Report',
  ]);
  await expect(host.locator('kera-screen')).toHaveCSS('color-scheme', 'dark');

  await host.evaluate(() => dispatchEvent(new Event('beforeprint')));
  expect(
    await host.evaluate(() => document.styleSheets.length + document.adoptedStyleSheets.length),
  ).toBe(0);
});
