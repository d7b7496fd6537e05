import type { Page } from '@playwright/test';

import { accessibilityFaults } from './support/accessibility.ts';
import { DATA, NO_DATA, photoPath } from './support/data.ts';
import { asFile, chequers } from './support/pictures.ts';
import { expect, SITE, test } from './support/site.ts';
import { answer, openTab, prescription, prompts, summary } from './support/work-up.ts';

const WEIGHTS = /\.(onnx|kspack)$/;
const PRESCRIPTION = 'moxifloxacin q1h OD, Pred Forte qid';

/** An unhurried user's seconds for each key, tap and decision. */
const PACE = { key: 0.28, tap: 1, decision: 1 };

async function open(page: Page, weights: 'stalled' | 'blocked' = 'blocked'): Promise<void> {
  await page
    .context()
    .route(WEIGHTS, (route) => (weights === 'blocked' ? route.abort() : undefined));
  await page.goto(SITE);
  await openTab(page, 'Work-up');
}

async function expectTheFullWorkUp(page: Page): Promise<void> {
  await expect
    .poll(() => prompts(page))
    .toEqual(['same-day', 'sight-threatening', 'steroid', 'no-antifungal', 'plant-injury']);
  await expect(summary(page)).toContainText('Right eye · 5 days since onset · acuity 6/60');
  await expect(summary(page).locator('[data-verdict=suspect]')).toContainText('0.983');
  const severity = summary(page).locator('[data-verdict=sight-threatening]');
  await expect(severity).toContainText('an infiltrate of 3 mm');
  await expect(severity).not.toContainText('Not assessed');
  await expect(page.getByRole('alert').or(page.getByRole('progressbar'))).toHaveCount(0);
  expect(await accessibilityFaults(page)).toEqual([]);
}

test('a full work-up by keyboard, while the weights have yet to arrive', async ({ page }) => {
  await open(page, 'stalled');
  await expect(summary(page).locator('[data-verdict=undetermined]')).toContainText(
    '0.025 to >0.999',
  );
  await page.getByLabel('Thinning or perforation').focus();
  const decisions = [
    '\t\t\t ', // An only eye.
    '\t\t\ty',
    ...'nynnnnn'.split(''), // The signs.
    '\t\t\t\t\t\t→', // The right eye.
    '\t6/60',
    '\t3',
    '\t2',
    '\t0',
    '\ty',
    'n',
    'y', // The severity criteria.
    '\ty',
    ...'nnnn'.split(''),
    '\t5', // The history.
    `\t\t\t${PRESCRIPTION}`,
  ];
  const keys = decisions.join('').split('');
  for (const key of keys) await page.keyboard.press({ '\t': 'Tab', '→': 'ArrowRight' }[key] ?? key);

  await expectTheFullWorkUp(page);
  const seconds = keys.length * PACE.key + decisions.length * PACE.decision;
  console.log(`${keys.length} keys and ${decisions.length} decisions: ${seconds.toFixed(0)} s`);
  expect(seconds).toBeLessThan(60);
});

test.describe('on a phone', () => {
  test.use({ viewport: { width: 360, height: 740 }, hasTouch: true, colorScheme: 'dark' });

  test('a full work-up by touch, with the weights blocked', async ({ page }) => {
    await open(page);
    const taps = [
      page.getByLabel('Only seeing eye'),
      answer(page, 'Dense infiltrate', 'Present'),
      answer(page, 'Feathery margin', 'Present'),
      page.getByRole('button', { name: 'Mark the rest absent' }),
      answer(page, 'Eye', 'Right'),
      ...['Anterior chamber', 'Infiltrate edge', 'Injury'].map((it) => answer(page, it, 'Yes')),
      ...['Two or more', 'Contact', 'Water', 'Earlier', 'Traditional'].map((it) =>
        answer(page, it, 'No'),
      ),
    ];
    const typed = Object.entries({
      Acuity: '6/60',
      'Infiltrate mm': '3',
      'Epithelial defect': '2',
      'Hypopyon height': '0',
      'Days since onset': '5',
      'Current and recent medicines': PRESCRIPTION,
    });
    for (const control of taps) await control.tap();
    for (const [label, value] of typed) {
      await page.getByLabel(label).tap();
      await page.keyboard.type(value);
    }
    await expect(page.getByText('Needs a cornea specialist today and 4 more')).toBeInViewport();
    await page.getByRole('button', { name: 'Summary' }).tap();
    await expect(page.locator('[data-prompt=same-day]')).toBeInViewport();

    await expectTheFullWorkUp(page);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    const count = taps.length + typed.length + 1;
    const keys = typed.map(([, value]) => value).join('').length;
    const seconds = count * (PACE.tap + PACE.decision) + keys * PACE.key;
    console.log(`${count} taps and ${keys} keys: ${seconds.toFixed(0)} s`);
    expect(seconds).toBeLessThan(60);
  });
});

test('the reading follows the typing, asks what is unclear, and can be corrected', async ({
  page,
}) => {
  await open(page);
  await prescription(page).fill('natamicin hourly\natropine od\n<b>Zorblax</b> drops');
  const [natamycin, atropine, unread] = [0, 1, 2].map((index) =>
    page.getByRole('list', { name: 'Medicines read' }).getByRole('listitem').nth(index),
  );
  await expect(natamycin!).toContainText('“natamicin” was read as natamycin');
  await expect(unread!).toContainText('Zorblax</b> drops');
  await expect.poll(() => prompts(page)).toEqual(['steroid-not-ruled-out']);

  await atropine!.getByRole('button', { name: 'Once daily' }).click();
  await expect(atropine!).toContainText('once a day');
  await unread!.getByRole('button', { name: 'Not a medicine' }).click();
  await expect(summary(page)).toContainText('That is not clearance');

  const fungi = summary(page).getByRole('row', { name: 'Fungi' });
  await expect(fungi).toContainText('natamycin');
  await page.getByRole('button', { name: 'Edit natamycin' }).click();
  await natamycin!.getByLabel('Status').selectOption('Stopped');
  await expect(fungi).toContainText('Nothing listed');
  expect(await accessibilityFaults(page)).toEqual([]);
});

test('text copied with a picture, as from Word, is pasted as text', async ({ page, context }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await open(page);
  const picture = await asFile(page, await chequers(page, 'copy.png'));
  await page.evaluate(
    (png) =>
      navigator.clipboard.write([
        new ClipboardItem({ 'text/plain': 'Maxidex qds', 'image/png': png }),
      ]),
    picture,
  );
  await prescription(page).press('ControlOrMeta+v');
  await expect(page.locator('[data-prompt=steroid]')).toContainText('dexamethasone');
  await expect(summary(page).getByLabel('Photo used')).toHaveCount(0);
});

test('only the local share outlasts the page, and blocked storage is survived', async ({
  page,
}) => {
  const setShare = async (percent: string) => {
    await page.getByText('Adjust for your clinic').click();
    await page.getByLabel('Fungal share').fill(percent);
    await expect(summary(page)).toContainText(`At your ${percent}% fungal share`);
  };
  await open(page);
  await prescription(page).fill(PRESCRIPTION);
  await setShare('20');
  expect(await page.evaluate(() => Object.entries(localStorage))).toEqual([
    [`kerascreen:${SITE}:local-fungal-share`, '{"version":1,"percent":20}'],
  ]);
  await open(page);
  await expect(summary(page)).toContainText('At your 20% fungal share');
  await expect(prescription(page)).toHaveValue('');

  await page.addInitScript(`Object.defineProperty(window, 'localStorage', {
    get() { throw new DOMException('Blocked', 'SecurityError'); } })`);
  await open(page);
  await setShare('35');
  await expect(page.getByText('This browser blocks storage')).toBeVisible();
});

test('entries survive a failed download of the code, and are scored on retry', async ({ page }) => {
  await page.context().route('**/*.wasm', (route) => route.abort());
  await open(page);
  await prescription(page).fill('TobraDex');
  await expect(page.getByRole('alert')).toContainText('Check the connection');
  await page.context().unroute('**/*.wasm');
  await page.getByRole('button', { name: 'Try again' }).click();
  await expect(page.locator('[data-prompt=steroid]')).toBeVisible();
});

test('the summary names the photo it uses, and a new patient does not inherit it', async ({
  page,
}) => {
  test.skip(!DATA, NO_DATA);
  await page.goto(SITE);
  await page
    .locator('input[type=file]')
    .first()
    .setInputFiles(['labelled/normal/slit-a-14.jpg', 'ulcers/04.jpg'].map(photoPath));
  await openTab(page, 'Work-up');
  await page.getByLabel('Infiltrate mm').fill('1,5');
  await page.getByLabel('Photo used').selectOption('slit-a-14.jpg (eye not set)');
  await expect(summary(page).locator('[data-verdict=not-seen] img')).toHaveAccessibleName(
    /slit-a-14/,
  );
  await expect(page.locator('[data-prompt=disagreement]')).toContainText('saw no lesion');

  await page.getByLabel('Photo used').selectOption('04.jpg (eye not set)');
  await expect(summary(page).locator('[data-verdict=seen]')).toBeVisible();
  await expect(page.locator('[data-prompt=disagreement]')).toHaveCount(0);

  await page.getByRole('button', { name: 'New patient' }).click();
  await page.getByRole('button', { name: 'Clear everything' }).click();
  await expect(page.getByLabel('Infiltrate mm')).toHaveValue('');
  await expect(page.getByLabel('Photo used')).toHaveCount(0);
  await expect(summary(page).locator('img')).toHaveCount(0);
});

test('adding a photo from the summary does not leave the work-up', async ({ page }) => {
  await page.goto(SITE);
  await openTab(page, 'Work-up');
  const choosing = page.waitForEvent('filechooser');
  await summary(page).getByRole('button', { name: 'Add a photo' }).click();
  await (await choosing).setFiles(await chequers(page, 'added.png'));
  await expect(summary(page).locator('[data-refusal=not-an-eye]')).toBeVisible();
});
