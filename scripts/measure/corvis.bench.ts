import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

import { chromium } from '@playwright/test';

import { simulateExam } from '../../tests/support/corvis.ts';
import { expect, SITE, test } from '../../tests/support/site.ts';
import { median } from './report.ts';

const ROUNDS = 7;

/** Linux only: it pins the browser with taskset, and reads its memory from /proc. */
test('a 48 MB raw AVI from drop to verdict, on one core', async ({ origin, launchOptions }) => {
  const { path } = simulateExam(1);
  const browser = await chromium.launch(launchOptions);
  const page = await browser.newPage();
  await page.goto(origin + SITE);
  await page.locator('[data-engine]').waitFor();
  // As long as it takes to find a file.
  await page.waitForTimeout(2000);

  const { processInfo } = await (
    await browser.newBrowserCDPSession()
  ).send('SystemInfo.getProcessInfo');
  for (const { id } of processInfo)
    execFileSync('taskset', ['--all-tasks', '--pid', '1', String(id)]);
  const renderers = processInfo.filter(({ type }) => type === 'renderer');
  const megabytes = (field: string): number =>
    Math.max(
      ...renderers.map(({ id }) =>
        Number(
          new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${id}/status`, 'utf8'))?.[1],
        ),
      ),
    ) / 1000;
  // RssAnon leaves out Chromium's own code, which all its processes share.
  const idle = megabytes('RssAnon');
  let peak = idle;
  const sampling = setInterval(() => (peak = Math.max(peak, megabytes('RssAnon'))), 10);

  const times: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const timing = await page.locator('kera-screen').evaluateHandle(({ shadowRoot: root }) => ({
      done: new Promise<number>((resolve) => {
        let start = 0;
        root!.addEventListener('change', () => (start = performance.now()), {
          capture: true,
          once: true,
        });
        new MutationObserver((_, observer) => {
          if (!root!.querySelector('kera-screen-corvis [data-verdict]')) return;
          observer.disconnect();
          resolve(performance.now() - start);
        }).observe(root!, { childList: true, subtree: true });
      }),
    }));
    await page.locator('input[type=file]').first().setInputFiles(path);
    times.push(await timing.evaluate((it) => it.done));
    await expect(page.locator('.stage canvas')).toBeVisible();
    if (round === 0) {
      clearInterval(sampling);
      const [own, before, all] = [peak, idle, megabytes('VmHWM')].map((it) => it.toFixed(0));
      console.log(`Peak memory of the page and its worker: ${own} MB, from ${before} MB`);
      console.log(`With Chromium's shared code: ${all} MB`);
    }
    await page.getByRole('button', { name: 'Clear all' }).click();
  }
  await browser.close();
  console.log(`Corvis video to verdict, one core, first drop: ${times[0]!.toFixed(1)} ms`);
  console.log(`Later drops: ${median(times.slice(1)).toFixed(1)} ms`);
});
