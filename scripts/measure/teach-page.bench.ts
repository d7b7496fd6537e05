import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { expect, test } from '../../tests/support/site.ts';
import { chooseFolder, drop, openTeach, press } from '../../tests/support/teach.ts';

const LABELS = ['Pseudomonas', 'Fusarium', 'HSV', 'Acanthamoeba'];
const PHOTOS_A_PATIENT = 4;

for (const count of [2000, 20_000]) {
  test(`The Teach page with ${count} files`, async ({ page }, info) => {
    // Nothing is decoded before the review, so the files can be empty.
    const folder = info.outputPath('clinic');
    for (let photo = 0; photo < count; photo++) {
      const patient = Math.floor(photo / PHOTOS_A_PATIENT);
      const own = join(folder, LABELS[patient % LABELS.length]!, `patient-${patient}`);
      mkdirSync(own, { recursive: true });
      writeFileSync(join(own, `${photo}.jpg`), '');
    }
    await openTeach(page, 'Cause from a photo');
    await expect(page.getByText('Running on')).toBeVisible();
    const tasks = await page.evaluateHandle(() => {
      const durations: number[] = [];
      new PerformanceObserver((list) =>
        durations.push(...list.getEntries().map((it) => it.duration)),
      ).observe({ type: 'longtask' });
      return durations;
    });
    async function time(what: string, act: () => Promise<unknown>, classes: number) {
      const start = performance.now();
      await act();
      await page
        .locator('.counts tbody tr')
        .nth(classes - 1)
        .waitFor();
      await page.locator('.counts tbody tr').nth(classes).waitFor({ state: 'detached' });
      const took = performance.now() - start;
      const longest = await tasks.evaluate((all) => Math.max(0, ...all.splice(0)));
      const task = longest ? `${longest} ms` : 'under 50 ms';
      console.log(`${count} files, ${what}: ${took.toFixed(0)} ms; longest task ${task}`);
    }

    await time('picked to review', () => chooseFolder(page, folder), 4);
    await time('relabelling', () => page.getByLabel('Class for HSV').selectOption(''), 3);
    await press(page, 'Start again');
    await time('dropped to review', () => drop(page, folder), 4);

    await page.evaluate(() => {
      document.body.innerHTML = '<input type="file" webkitdirectory>';
      // A task is reported only if some script runs in it.
      document.body.onchange = () => undefined;
    });
    await page.locator('input').setInputFiles(folder);
    await page.waitForTimeout(500);
    const bare = await tasks.evaluate((all) => Math.max(0, ...all));
    console.log(`${count} files, picked in a bare input: longest task ${bare} ms`);
  });
}
