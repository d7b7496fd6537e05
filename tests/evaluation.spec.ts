import { readFile } from 'node:fs/promises';

import type { Page } from '@playwright/test';

import { accessibilityFaults } from './support/accessibility.ts';
import { DATA, NO_DATA } from './support/data.ts';
import { drawnSet } from './support/drawn.ts';
import { expect, SITE, test } from './support/site.ts';
import { corvisTable, signsTable } from './support/tables.ts';
import { answer, openTab, summary } from './support/work-up.ts';

const csv = (name: string, text: string) => ({
  name,
  mimeType: 'text/csv',
  buffer: Buffer.from(text),
});

function teachAndInstall(host: Page, task: 'signs' | 'keratoconus', table: string) {
  return host.evaluateHandle(
    async ([task, table]) => {
      const screener = await kerascreen.createScreener();
      const taught = await screener.teach({
        task,
        files: [{ path: 'eyes.csv', file: new Blob([table]) }],
      });
      await screener.installPack(taught.pack);
      return { screener, taught };
    },
    [task, table] as const,
  );
}

async function saved(page: Page, button: string): Promise<string> {
  const download = page.waitForEvent('download');
  await page.getByRole('button', { name: button }).first().click();
  return readFile(await (await download).path(), 'utf8');
}

test('a taught signs pack takes the place of the published score, and its card has figures', async ({
  host,
}) => {
  const held = await teachAndInstall(host, 'signs', signsTable(150, 1));
  const { both, one, bytes } = await held.evaluate(async ({ screener, taught }) => ({
    both: await screener.scoreSigns({ featheryMargin: true, pigment: true }),
    one: await screener.scoreSigns({ featheryMargin: true }),
    bytes: await taught.pack.text(),
  }));
  expect(both.suspectFungal).toBe(true);
  expect(both.evidence.line).toContain('Taught on 150 eyes of 150 patients');
  expect(one.probability).toBeNull();
  expect(one.range[0]).toBeLessThan(both.range[0] - 0.2);
  expect(bytes).not.toContain('Smith');

  await host.goto(SITE);
  await openTab(host, 'Work-up');
  await answer(host, 'Feathery margin', 'Present').check();
  await expect(summary(host)).toContainText('Score from the installed pack');
  await summary(host).getByRole('button', { name: 'Model card' }).first().click();
  await expect(host.getByRole('dialog').getByRole('img')).toHaveCount(5);
  expect(await accessibilityFaults(host)).toEqual([]);
  const isWellFormed = (svg: string) =>
    !new DOMParser().parseFromString(svg, 'image/svg+xml').querySelector('parsererror');
  expect(await host.evaluate(isWellFormed, await saved(host, 'Save as SVG: ROC curves'))).toBe(
    true,
  );
});

test('a taught keratoconus pack decides, and one that learned nothing cannot be installed', async ({
  host,
}) => {
  const held = await teachAndInstall(host, 'keratoconus', corvisTable(60, 1));
  const thin = await held.evaluate(({ screener }) =>
    screener.classifyBiomechanics({ a1TimeMs: 7.4, hcAmplitudeMm: 1.1, cctUm: 440, hcRadiusMm: 7 }),
  );
  expect([thin.verdict, thin.evidence.pack]).toEqual([
    'suspect',
    expect.stringContaining('taught-keratoconus'),
  ]);

  await expect(teachAndInstall(host, 'signs', signsTable(60, 1, 0))).rejects.toThrow(
    'did not pass its own test',
  );
  await expect(teachAndInstall(host, 'keratoconus', corvisTable(15, 1))).rejects.toThrow(
    'It needs 10 or more of each',
  );
});

test('the Models page compares a pack with the published score, and with a reader', async ({
  host,
}) => {
  await teachAndInstall(host, 'signs', signsTable(150, 1));
  await host.goto(SITE);
  await openTab(host, 'Models');
  const form = host.locator('kera-screen-pack-test');
  const [model, rival] = [form.locator('select').first(), form.locator('select').last()];
  await model.selectOption(await model.locator('[value^=taught-signs]').getAttribute('value'));
  await rival.selectOption('fungal-signs');
  await form.locator('[name=table]').setInputFiles(csv('new.csv', signsTable(200, 2)));
  await form.getByRole('button', { name: 'Run the test' }).click();
  await expect(form.locator('.lead').first()).toContainText(
    /200 eyes.* A \(.*was right more often/,
  );

  await form.getByText('Test: Fungal signs').click();
  expect(await saved(host, 'Save predictions as CSV')).not.toContain('Smith');
  await form.getByLabel('Include file names').first().check();
  expect(await saved(host, 'Save predictions as CSV')).toContain('Smith199,200,Clinic 1,fungal');
  expect(await saved(host, 'Save results as text')).toContain('## AUCs compared (DeLong)');
  expect(await accessibilityFaults(host)).toEqual([]);

  const answers = Array.from({ length: 200 }, (_, it) => `Smith${it};${it % 2 ? 'FK' : 'BK'}`);
  await rival.selectOption({ label: 'A reader’s answers' });
  for (const [extra, words] of [
    ['Smith7;perhaps', 'Line 202: The answer "perhaps" is not known'],
    ['', 'B (The reader) was right more often'],
  ] as const) {
    await form
      .locator('[name=answers]')
      .setInputFiles(csv('reader.csv', ['id;answer', ...answers, extra].join('\n')));
    await form.getByRole('button', { name: 'Run the test' }).click();
    await expect(form).toContainText(words);
  }
});

test('a cause pack is tested on photos, and fails when their labels are swapped', async ({
  host,
}) => {
  const paths = drawnSet().filter((it) => /\/(bacterial|fungal)\//.test(it));
  const { card, map, mistakes, swapped } = await host.evaluate(async (paths) => {
    const screener = await kerascreen.createScreener({ engine: 'cpu' });
    const files = await Promise.all(
      paths.map(async (path) => ({ path, file: await blobAt(`/drawn/${path}`) })),
    );
    const lesson = await screener.openLesson({ task: 'cause', files });
    await lesson.read();
    await screener.installPack((await lesson.fit()).pack);
    const pack = (await screener.packInUse('cause'))?.evidence.pack ?? '';
    const mapping = { bacterial: 'fungal', fungal: 'bacterial' };
    const swapped = (await lesson.test({ pack }, { mapping })).first;
    return { ...(await lesson.test({ pack })).first, swapped };
  }, paths);
  expect(card.classes.map((it) => it.auc > 0.95)).toEqual([true, true]);
  expect(mistakes).toEqual([]);
  expect(map?.caption).toContain(`${paths.length} of ${paths.length} photos`);
  expect(swapped.card.classes.map((it) => it.reported)).toEqual([false, false]);
  expect(swapped.mistakes.length).toBeGreaterThan(paths.length / 2);
  expect(paths).toEqual(expect.arrayContaining(swapped.mistakes.map((it) => it.name)));
});

test('a taught lesion pack is compared with the built-in one on real photos', async ({ host }) => {
  test.skip(!DATA, NO_DATA);
  const labels = await readFile(`${DATA}/photos/labelled/labels.csv`, 'utf8');
  const rows = labels.split('\n').filter((it) => !it.includes('low-quality'));
  const paths = ['normal', 'keratitis'].flatMap((label) =>
    rows
      .filter((it) => it.startsWith(label))
      .slice(0, 12)
      .map((it) => it.split(',')[0] ?? ''),
  );
  const { first, second, comparison } = await host.evaluate(async (paths) => {
    const screener = await kerascreen.createScreener({ engine: 'cpu' });
    const files = await Promise.all(
      paths.map(async (path) => ({ path, file: await blobAt(`/data/photos/labelled/${path}`) })),
    );
    const lesson = await screener.openLesson({ task: 'lesion', files });
    await lesson.read();
    await screener.installPack((await lesson.fit()).pack);
    const pack = (await screener.packInUse('lesion'))?.evidence.pack ?? '';
    return lesson.test({ pack, otherPack: 'lesion' });
  }, paths);
  expect(first.card.classes[1]?.auc).toBeGreaterThan(0.9);
  expect(first.predictions.named).not.toEqual(second?.predictions.named);
  expect(comparison?.summary).toContain('McNemar');
});
