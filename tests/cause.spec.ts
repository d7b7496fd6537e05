import { readFileSync } from 'node:fs';

import type { Page } from '@playwright/test';

import { accessibilityFaults } from './support/accessibility.ts';
import { demonstration, packUpload, unmarked } from './support/packs.ts';
import { asFile } from './support/pictures.ts';
import { expect, SITE, test } from './support/site.ts';
import { answer, openTab, prescription, prompts, summary } from './support/work-up.ts';

const drawn = (name: string) => demonstration(`cause-${name}.png`);
const picker = (page: Page) => page.locator('input[type=file]').first();

test('a cause needs both a pack and the word that there is active keratitis', async ({ host }) => {
  const files = [
    await asFile(host, packUpload(readFileSync(drawn('fungal')))),
    await asFile(host, packUpload(readFileSync(demonstration('cause.kspack')))),
    await asFile(host, unmarked('cause')),
  ] as const;
  const found = await host.evaluate(async ([photo, marked, pack]) => {
    const screener = await kerascreen.createScreener({ engine: 'cpu' });
    const cause = async (activeKeratitis?: boolean) =>
      (await screener.analyzePhoto(photo, { activeKeratitis })).cause;
    const refusal = await screener.installPack(marked).catch(String);
    const withoutPack = await cause(true);
    await screener.installPack(pack);
    return { refusal, withoutPack, unconfirmed: await cause(), confirmed: await cause(true) };
  }, files);

  expect(found.refusal).toContain('never used for patients');
  expect(found).toMatchObject({ withoutPack: null, unconfirmed: null });
  const { verdict, probabilities, infection, heatMaps } = found.confirmed!;
  expect(verdict).toBe('fungal');
  expect(Object.keys(heatMaps)).toHaveLength(5);
  expect(infection!.infectious + probabilities['non-infectious']!).toBeCloseTo(1, 4);
});

test('the answer waits for the clinician, then joins the eye’s summary', async ({ page }) => {
  await page.goto(SITE);
  const told = await page.locator('kera-screen').evaluateHandle((element) => {
    const from: string[] = [];
    element.addEventListener('kera-cause', (event) =>
      from.push((event as HTMLElementEventMap['kera-cause']).detail.from),
    );
    return from;
  });
  await picker(page).setInputFiles(drawn('viral'));
  await expect(page.locator('kera-screen-photos [data-no-pack=cause]')).toBeVisible();
  await picker(page).setInputFiles(unmarked('cause'));
  await expect(page.locator('[data-origin=installed]')).toContainText('In use');
  await openTab(page, 'Photo');

  const [photos, findings] = [page.locator('article.photo'), page.locator('.cause:visible')];
  await photos.getByRole('radio', { name: 'Right' }).check();
  await page.getByLabel('has active keratitis').check();
  await expect(page.getByText('Record it before you see')).toBeVisible();
  await expect(findings).toHaveCount(0);
  expect(await told.jsonValue()).toEqual([]);

  await page.getByRole('button', { name: 'Fungal', exact: true }).click();
  await expect(findings).toHaveAttribute('data-verdict', 'viral');
  await expect(findings.getByRole('img', { name: /^Heat map/ })).toHaveCount(5);
  await expect.poll(() => prompts(page)).toEqual(['cause-disagreement']);
  await expect(findings).toContainText('no reason to give a steroid');
  expect(await told.jsonValue()).toEqual(['photo', 'eye']);
  expect(await accessibilityFaults(page)).toEqual([]);

  await picker(page).setInputFiles(drawn('fungal'));
  await expect(photos).toHaveCount(2);
  await photos.first().getByRole('radio', { name: 'Right' }).check();
  await expect(page.locator('.combined-cause .cause')).toContainText('favour different causes');
  await photos
    .first()
    .getByRole('button', { name: /^Remove/ })
    .click();

  await openTab(page, 'Work-up');
  await page.getByLabel('Smear').selectOption('fungi');
  await expect(summary(page)).toContainText('The laboratory outranks the model');

  await openTab(page, 'Models');
  await page.getByRole('button', { name: 'Stop using' }).click();
  await expect(page.locator('kera-screen-models [data-no-pack=cause]')).toBeVisible();
  await openTab(page, 'Work-up');
  await expect(summary(page)).toContainText('The laboratory found fungi');
  await expect(summary(page)).not.toContainText('outranks the model');
  await expect(page.locator('.cause')).toHaveCount(0);
});

test('two visits give a cause once the exclusions are confirmed', async ({ page }) => {
  const { medication } = JSON.parse(readFileSync(demonstration('follow-up.json'), 'utf8')) as {
    medication: string;
  };
  await page.goto(SITE);
  await picker(page).setInputFiles(unmarked('follow-up'));
  await expect(page.locator('[data-origin=installed]')).toContainText('In use');
  await openTab(page, 'Follow-up');
  for (const [index, visit] of ['first', 'second'].entries()) {
    const slot = page.locator('.visit').nth(index).locator('input[type=file]');
    await slot.setInputFiles(demonstration(`follow-up-${visit}.png`));
  }
  await prescription(page).fill(medication);
  await page.getByLabel('not viral, amebic or mixed').check();
  await page.getByRole('button', { name: 'Skip' }).click();

  const finding = page.locator('.cause');
  await expect(finding).toHaveAttribute('data-verdict', /bacterial|fungal/);
  await expect(finding.getByRole('img', { name: /^Heat map/ })).toHaveCount(2);
  await expect(finding).toContainText('By occlusion');

  await answer(page, 'Eye', 'Right').first().check();
  await answer(page, 'Eye', 'Left').last().check();
  await expect(finding).toHaveCount(0);
});

test('the examples are marked, and leave no pack and no case behind', async ({ page }) => {
  await page.goto(SITE);
  await openTab(page, 'Models');
  const finding = page.locator('kera-screen-example .cause[data-demonstration]');
  const tryExample = (task: string) =>
    page.locator(`[data-no-pack=${task}]`).getByRole('button', { name: 'Try an example' }).click();

  await tryExample('cause');
  for (const name of ['Bacterial', 'Fungal', 'Viral', 'Amebic', 'Non-infectious']) {
    await answer(page, 'An eye drawn as', name).check();
    await expect(finding).toHaveAttribute('data-verdict', name.toLowerCase());
  }
  await finding.getByRole('button', { name: 'Model card' }).click();
  await expect(page.locator('kera-screen-card .lead')).toContainText(/draw/i);
  await page.keyboard.press('Escape');
  await page.keyboard.press('Escape');

  await tryExample('follow-up');
  await expect(finding).toHaveAttribute('data-verdict', /bacterial|fungal/);
  await expect(finding).toContainText('no clinical meaning');
  expect(await accessibilityFaults(page)).toEqual([]);

  await expect(page.locator('[data-no-pack]')).toHaveCount(2);
  await expect(page.locator('kera-screen')).toHaveJSProperty('hasCase', false);
});
