/** The page's longest task while it analyses what was dropped on it. */

import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';

import { simulateExam } from '../../tests/support/corvis.ts';
import { DATA, NO_DATA, photoPath } from '../../tests/support/data.ts';
import { SITE, test } from '../../tests/support/site.ts';
import { drop } from '../../tests/support/teach.ts';

/** Long enough for what follows a verdict, such as pictures and plots, to be drawn. */
const SETTLE_MS = 1500;

const inFolder = (folder: string): string[] =>
  readdirSync(photoPath(folder)).map((name) => photoPath(`${folder}/${name}`));

const DROPS: Record<string, () => string[]> = {
  'A camera-size photo': () => [photoPath('full-size/0.jpg')],
  '297 photos': () => inFolder('unlabelled'),
  'A Corvis video': () => [simulateExam(1).path],
  'A table of 534 eyes': () => [`${DATA ?? ''}/corvis/labelled-eyes.csv`],
};

test('the main thread: 297 photos on a blank page', async ({ host }) => {
  test.skip(!DATA, NO_DATA);
  const tasks = await host.evaluateHandle(() => {
    for (const type of ['dragover', 'drop']) addEventListener(type, (it) => it.preventDefault());
    const durations = [0];
    new PerformanceObserver((list) => {
      durations.push(...list.getEntries().map(({ duration }) => duration));
    }).observe({ type: 'longtask' });
    return durations;
  });
  await drop(host, ...inFolder('unlabelled').map((path) => resolve(path)));
  await host.waitForTimeout(SETTLE_MS);
  const longest = await tasks.evaluate((all) => Math.max(...all));
  console.log(`Chromium by itself: the longest task is ${longest || 'under 50'} ms`);
});

for (const [what, files] of Object.entries(DROPS)) {
  test(`the main thread: ${what}`, async ({ page }) => {
    test.skip(!DATA, NO_DATA);
    await page.goto(SITE);
    await page.locator('[data-engine]').waitFor();
    const watch = await page.evaluateHandle((settle) => {
      const found = { tasks: [] as number[], changedAt: performance.now(), settle };
      new PerformanceObserver((list) => {
        found.tasks.push(...list.getEntries().map(({ duration }) => duration));
      }).observe({ type: 'longtask' });
      const root = document.querySelector('kera-screen')?.shadowRoot as ShadowRoot;
      const changes = { subtree: true, childList: true, characterData: true };
      new MutationObserver(() => (found.changedAt = performance.now())).observe(root, changes);
      return found;
    }, SETTLE_MS);

    const start = performance.now();
    await drop(page, ...files().map((path) => resolve(path)));
    await page.locator('[data-verdict]').first().waitFor({ state: 'attached' });
    await page.waitForFunction((it) => performance.now() - it.changedAt > it.settle, watch, {
      polling: 100,
    });
    const seconds = ((performance.now() - start - SETTLE_MS) / 1000).toFixed(1);
    const tasks = await watch.evaluate((it) => it.tasks);
    const longest = tasks.length > 0 ? `, the longest ${Math.max(...tasks)} ms` : '';
    console.log(`${what}: about ${seconds} s; ${tasks.length} tasks over 50 ms${longest}`);
  });
}
