import type { Page } from '@playwright/test';

import { accessibilityFaults } from './support/accessibility.ts';
import { DATA, NO_DATA, photoPath } from './support/data.ts';
import { asFile, chequers } from './support/pictures.ts';
import { expect, SITE, test } from './support/site.ts';
import { answer, openTab, prescription, summary } from './support/work-up.ts';

const visits = (page: Page) =>
  [
    page.getByRole('region', { name: 'First visit' }),
    page.getByRole('region', { name: 'Second visit' }),
  ] as const;

test('refused photos still show, and visits that do not match are noticed', async ({ page }) => {
  await page.goto(SITE);
  await openTab(page, 'Follow-up');
  const [first, second] = visits(page);
  const change = page.getByRole('region', { name: 'Change between visits' });

  await first.locator('input[type=file]').setInputFiles(await chequers(page, 'monday.png'));
  const dataTransfer = await page.evaluateHandle(
    (file) => {
      const transfer = new DataTransfer();
      transfer.items.add(file);
      return transfer;
    },
    await asFile(page, await chequers(page, 'thursday.jpg', 'image/jpeg')),
  );
  await second.dispatchEvent('drop', { dataTransfer });
  await expect(second.getByRole('img', { name: 'thursday.jpg' })).toBeVisible();
  await expect(second.locator('[data-refusal=not-an-eye]')).toBeVisible();
  await expect(page.locator('[data-mismatch=same-photo]')).toBeVisible();

  await first.getByLabel('Date').fill('2027-01-07');
  await first.getByLabel('Infiltrate').fill('4');
  await second.getByLabel('Date').fill('2027-01-04');
  await second.getByLabel('Infiltrate').fill('2,5');
  await page.getByRole('button', { name: 'Swap the visits' }).click();
  await expect(first).toContainText('thursday.jpg');
  await expect(change).toContainText('3 days apart');
  await expect(change.getByRole('row', { name: 'Infiltrate' })).toContainText('+1.5 larger');

  await prescription(page).fill('G. ofloxacin hourly');
  await answer(page, 'Response', 'Worse').check();
  await expect(change.getByRole('row', { name: 'Bacteria' })).toContainText('ofloxacin');
  await expect(page.locator('[data-prompt=no-improvement]')).toContainText('after 48 h');
  await expect(page.locator('[data-no-pack=follow-up]')).toBeVisible();
  expect(await accessibilityFaults(page)).toEqual([]);

  await first.getByLabel('Right').check();
  await second.getByLabel('Left').check();
  await expect(page.locator('[data-mismatch=different-eyes]')).toBeVisible();
  await expect(change).not.toContainText('larger');

  await openTab(page, 'Work-up');
  await expect(page.getByLabel('Infiltrate mm')).toHaveValue('2,5');
  await expect(summary(page).locator('[data-refusal] img')).toHaveCount(2);
  await openTab(page, 'Photo');
  await expect(page.getByRole('article')).toHaveCount(0);
});

test('without the weights, the photos are still shown and compared', async ({ page }) => {
  await page.context().route('**/*.onnx', (route) => route.abort());
  await page.goto(SITE);
  await openTab(page, 'Follow-up');
  for (const visit of visits(page)) {
    await visit.locator('input[type=file]').setInputFiles(await chequers(page, 'eye.png'));
    await expect(visit.locator('[data-refusal=download-failed]')).toBeVisible();
    await expect(visit.locator('img')).toBeVisible();
  }
  await expect(page.locator('[data-mismatch=same-photo]')).toBeVisible();
});

test('two ulcers show their heat maps, side by side and under the wipe', async ({ page }) => {
  test.skip(!DATA, NO_DATA);
  await page.goto(SITE);
  await page.locator('input[type=file]').first().setInputFiles(photoPath('ulcers/04.jpg'));
  await openTab(page, 'Follow-up');
  const [first, second] = visits(page);
  await first.getByLabel('From the Photo tab').selectOption('04.jpg (eye not set)');
  await second.locator('input[type=file]').setInputFiles(photoPath('ulcers/06.jpg'));
  const heatMaps = page.getByRole('img', { name: 'Heat map' });
  await expect(heatMaps).toHaveCount(2);
  await expect(page.locator('[data-mismatch]')).toHaveCount(0);

  await answer(page, 'View', 'Wipe').check();
  await expect(heatMaps).toHaveCount(2);
  const slider = page.getByRole('slider', { name: 'Wipe' });
  await slider.focus();
  await page
    .locator('.wipe img')
    .evaluateAll((all) => Promise.all(all.map((it) => (it as HTMLImageElement).decode())));
  const { x, y, width, height } = (await slider.boundingBox())!;
  const leftQuarter = () =>
    page.screenshot({ clip: { x: x + width / 4, y: y + 40, width: 40, height: height / 2 } });
  await slider.press('End');
  const firstVisit = await leftQuarter();
  await slider.press('Home');
  expect(firstVisit.equals(await leftQuarter())).toBe(false);
  await page.mouse.click(x + width / 2, y + height / 2);
  await expect(slider).toHaveValue('50');
  await expect.poll(async () => firstVisit.equals(await leftQuarter())).toBe(true);
  expect(await accessibilityFaults(page)).toEqual([]);
});
