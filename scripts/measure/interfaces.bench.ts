/** The same files through the page, the JavaScript API and the command line. */

import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';

import type { Page } from '@playwright/test';

import { simulateExam } from '../../tests/support/corvis.ts';
import { DATA, NO_DATA, photoPath } from '../../tests/support/data.ts';
import { expect, SITE, test } from '../../tests/support/site.ts';
import { median } from './report.ts';

type Kind = 'photo' | 'video' | 'table';

const ROUNDS = 3;

const unlabelled = (count: number): string[] =>
  readdirSync(photoPath('unlabelled'))
    .slice(0, count)
    .map((name) => photoPath(`unlabelled/${name}`));

const INPUTS: Record<string, [Kind, () => string[]]> = {
  'A 5.5-megapixel JPEG': ['photo', () => [photoPath('full-size/1.jpg')]],
  '100 photos': ['photo', () => unlabelled(100)],
  'A Corvis video': ['video', () => [simulateExam(2).path]],
  'A table of 534 eyes': ['table', () => [`${DATA ?? ''}/corvis/labelled-eyes.csv`]],
};

/** From the drop to the last file's answer. */
async function throughPage(page: Page, paths: string[]): Promise<number> {
  const timing = await page.locator('kera-screen').evaluateHandle((element, files) => {
    let [start, answers] = [0, 0];
    const first = { capture: true, once: true };
    element.shadowRoot?.addEventListener('change', () => (start = performance.now()), first);
    const done = new Promise<number>((resolve) => {
      for (const name of ['photo', 'keratoconus', 'table', 'refusal']) {
        element.addEventListener(`kera-${name}`, () => {
          if (++answers === files) resolve(performance.now() - start);
        });
      }
    });
    return { done };
  }, paths.length);
  await page.locator('input[type=file]').first().setInputFiles(paths);
  const time = await timing.evaluate((it) => it.done);
  await page.getByRole('button', { name: 'Clear all' }).click();
  return time;
}

async function openApi(host: Page, kind: Kind, paths: string[]) {
  await host.evaluate(() => (document.body.innerHTML = '<input type="file" multiple>'));
  await host.locator('input').setInputFiles(paths);
  return host.evaluateHandle(async (kind) => {
    const screener = await kerascreen.createScreener();
    await Promise.all([screener.preparePhotos(), screener.prepareCorvis()]);
    const analyse: (file: File) => Promise<unknown> = {
      photo: (file: File) => screener.analyzePhoto(file),
      video: (file: File) => screener.analyzeCorvis([file]),
      table: (file: File) => screener.classifyTable(file),
    }[kind];
    return async () => {
      const start = performance.now();
      await Promise.all([...(document.querySelector('input')?.files ?? [])].map(analyse));
      return performance.now() - start;
    };
  }, kind);
}

/** The whole process, so with the loading of the model. */
function throughCommandLine(kind: Kind, paths: string[]): number {
  const command = kind === 'photo' ? ['analyze'] : ['corvis', 'analyze'];
  const start = performance.now();
  const { status } = spawnSync('target/debug/kerascreen', [...command, ...paths]);
  expect(status).toBe(0);
  return performance.now() - start;
}

for (const [what, [kind, files]] of Object.entries(INPUTS)) {
  test(`every interface: ${what}`, async ({ host, context }) => {
    test.skip(!DATA, NO_DATA);
    const [paths, page] = [files(), await context.newPage()];
    await page.goto(SITE);
    await page.locator('[data-engine]').waitFor();
    const api = await openApi(host, kind, paths);
    const ways = {
      page: () => throughPage(page, paths),
      API: () => api.evaluate((run) => run()),
      'command line': () => throughCommandLine(kind, paths),
    };
    for (const [way, run] of Object.entries(ways)) {
      // Lets the last one's workers fall idle.
      await page.waitForTimeout(2500);
      const times: number[] = [];
      for (let round = 0; round < ROUNDS; round++) times.push(await run());
      console.log(`${what}, ${way}: ${median(times).toFixed(0)} ms`);
    }
  });
}
