import { readFileSync } from 'node:fs';

import type { Page } from '@playwright/test';

import type { Refusal } from '../www/src/kerascreen.ts';
import { accessibilityFaults } from './support/accessibility.ts';
import { overwritten, packUpload } from './support/packs.ts';
import { asFile } from './support/pictures.ts';
import { expect, patchWorker, SITE, test } from './support/site.ts';
import { openTab } from './support/work-up.ts';

const BUILT_IN = readFileSync('models/keratoconus/keratoconus.kspack');
const EYE = { a1TimeMs: 7, hcAmplitudeMm: 1.15, cctUm: 470, hcRadiusMm: 5.5 };

/** A sound pack that claims the built-in one's name, and differs from it in one letter. */
const copy = (letter: string) => overwritten(BUILT_IN, BUILT_IN.indexOf('Keratoconus'), letter);

async function open(host: Page, options: { packs?: Record<string, string> } = {}) {
  const handle = await host.evaluateHandle((it) => kerascreen.createScreener(it), options);
  return {
    handle,
    install: async (bytes: Buffer) =>
      handle.evaluate(
        (it, file) =>
          it.installPack(file).then(
            () => 'installed',
            (error: unknown) => (error as Refusal).code,
          ),
        await asFile(host, packUpload(bytes)),
      ),
    /** The pack that answers, or the code of the refusal. */
    answering: () =>
      handle.evaluate(
        (it, eye) =>
          it.classifyBiomechanics(eye).then(
            ({ evidence }) => evidence.pack,
            (error: unknown) => (error as Refusal).code,
          ),
        EYE,
      ),
    list: () => handle.evaluate((it) => it.listPacks()),
  };
}

test('an installed pack answers everywhere at once, and until another is chosen', async ({
  host,
}) => {
  const [one, other] = [await open(host), await open(host)];
  expect(await other.answering()).toBe('keratoconus');
  await one.install(copy('A'));
  const first = await other.answering();
  expect(first).toMatch(/^keratoconus@[0-9a-f]{12}$/);
  await one.install(copy('B'));
  const second = await other.answering();
  expect(second).not.toBe(first);

  await host.reload();
  const { handle, answering } = await open(host);
  expect(await answering()).toBe(second);
  const card = await handle.evaluate((it, id) => it.card(id), first);
  expect(card.summary).toContain('KeraScreen has not checked');
  const exported = await handle.evaluate(
    async (it, id) => [...new Uint8Array(await (await it.exportPack(id)).arrayBuffer())],
    first,
  );
  expect(Buffer.from(exported).equals(copy('A'))).toBe(true);

  await handle.evaluate((it, id) => it.choosePack('keratoconus', id), first);
  expect(await answering()).toBe(first);
  await handle.evaluate((it, id) => it.removePack(id), first);
  expect(await answering()).toBe('keratoconus');
});

test('a corrupt, newer or oversized pack is refused, and the installed one stays', async ({
  host,
}) => {
  const screener = await open(host);
  await screener.install(copy('A'));
  const [before, installed] = [await screener.list(), await screener.answering()];

  const newer = copy('B');
  newer.writeUInt32LE(99, 8);
  for (const bytes of [copy('B').subarray(0, -1), newer, Buffer.alloc(0)])
    expect(await screener.install(bytes)).toBe('bad-pack');
  await expect(
    screener.handle.evaluate((it) => it.installPack(new Blob([new Uint8Array(2 ** 28 + 1)]))),
  ).rejects.toThrow('256 MB');

  expect(await screener.list()).toEqual(before);
  expect(await screener.answering()).toBe(installed);
});

test('no other model answers for a stored pack that no longer opens', async ({ host }) => {
  const first = await open(host);
  await first.install(copy('A'));
  const id = await first.answering();
  await host.evaluate(async (id) => {
    const opening = indexedDB.open('kerascreen:/clinic/kerascreen/:packs');
    await new Promise((done) => (opening.onsuccess = done));
    const change = opening.result.transaction('files', 'readwrite');
    change.objectStore('files').put(new ArrayBuffer(64), id);
    await new Promise((done) => (change.oncomplete = done));
  }, id);

  const screener = await open(host);
  expect(await screener.answering()).toBe('bad-pack');
  expect((await screener.list()).packs).toContainEqual(
    expect.objectContaining({
      id,
      inUse: true,
      problem: expect.objectContaining({ code: 'bad-pack' }),
    }),
  );
  await screener.install(copy('A'));
  expect(await screener.answering()).toBe(id);
});

test('blocked storage is reported, and the built-in packs still answer', async ({ host }) => {
  await patchWorker(host, () => {
    indexedDB.open = () => {
      throw new DOMException('Denied', 'SecurityError');
    };
  });
  const screener = await open(host);
  expect(await screener.install(copy('A'))).toBe('storage-unavailable');
  expect(await screener.answering()).toBe('keratoconus');
  expect((await screener.list()).problems).toMatchObject([{ code: 'storage-unavailable' }]);
});

test('full storage changes nothing', async ({ host, origin }) => {
  const browser = await host.context().newCDPSession(host);
  await browser.send('Storage.overrideQuotaForOrigin', { origin, quotaSize: 1 });
  const screener = await open(host);
  expect(await screener.install(copy('A'))).toBe('storage-unavailable');
  expect(await screener.answering()).toBe('keratoconus');
  await browser.send('Storage.overrideQuotaForOrigin', { origin });
});

test('a site names defaults, and a page names packs for itself', async ({ host }) => {
  let config: unknown = { version: 1, packs: { keratoconus: 'packs/S.kspack' } };
  await host
    .context()
    .route('**/kerascreen.config.json', (route) => route.fulfill({ json: config }));
  for (const [path, letter] of [
    [`${SITE}packs/`, 'S'],
    ['/portal/', 'P'],
  ] as const)
    await host
      .context()
      .route(`${path}${letter}.kspack`, (route) => route.fulfill({ body: copy(letter) }));

  const screener = await open(host);
  const widget = await open(host, { packs: { keratoconus: 'portal/P.kspack' } });
  const [site, page] = [await screener.answering(), await widget.answering()];
  await screener.install(copy('A'));
  const installed = await screener.answering();
  expect((await widget.list()).packs.filter(({ role }) => role === 'keratoconus')).toMatchObject([
    { id: page, origin: 'page', inUse: true },
    { id: installed, origin: 'installed', inUse: false },
    { id: site, origin: 'site', inUse: false },
    { id: 'keratoconus', origin: 'built-in', inUse: false },
  ]);
  await screener.handle.evaluate((it, id) => it.removePack(id), installed);
  expect(await screener.answering()).toBe(site);

  config = { version: 1, packs: { keratoconus: 'missing.kspack' } };
  expect(await (await open(host)).answering()).toBe('download-failed');
  config = { version: 1, packs: { keratokonus: 'packs/S.kspack' } };
  expect(await (await open(host)).answering()).toBe('bad-pack');
});

test('a dropped pack opens the Models page, and another tab redoes its findings', async ({
  page,
  context,
}) => {
  // Nothing here needs the photo model, which each tab would take seconds to load.
  await context.route('**/*.onnx', (route) => route.abort());
  const other = await context.newPage();
  await other.goto(SITE);
  await openTab(other, 'Keratoconus');
  await other.locator('kera-screen-typed summary').first().click();
  for (const [name, value] of Object.entries(EYE))
    await other.locator(`kera-screen-typed [name=${name}]`).fill(String(value));
  await other.keyboard.press('Enter');
  const evidence = other.locator('kera-screen-typed .evidence');
  await expect(evidence).not.toContainText('added pack');

  await page.goto(SITE);
  await page
    .locator('input[type=file]')
    .first()
    .setInputFiles([packUpload(copy('A'), 'renamed.bin'), packUpload(Buffer.from('junk'))]);
  const installed = page.locator('[data-origin=installed]');
  await expect(installed).toContainText('In use');
  await expect(page.locator('[data-refusal=bad-pack]')).toContainText(
    'clinic.kspack was not installed',
  );
  await expect(page.locator('kera-screen-models [data-no-pack]')).toHaveCount(2);
  await expect(evidence).toContainText('added pack');
  expect(await accessibilityFaults(page)).toEqual([]);

  const saving = page.waitForEvent('download');
  await installed.getByRole('button', { name: 'Export' }).click();
  expect(readFileSync(await (await saving).path()).equals(copy('A'))).toBe(true);

  await installed.getByRole('button', { name: 'Remove' }).click();
  await page.getByRole('button', { name: 'Remove the pack' }).click();
  await expect(installed).toHaveCount(0);
  await expect(page.locator('[data-pack=keratoconus]')).toContainText('In use');
  await expect(evidence).not.toContainText('added pack');
});
