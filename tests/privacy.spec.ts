import { linkSync, readFileSync } from 'node:fs';

import { expect, type Page } from '@playwright/test';

import { sha256 } from '../www/build/assets.ts';
import type * as Api from '../www/src/kerascreen.ts';
import { accessibilityFaults } from './support/accessibility.ts';
import { download, picker } from './support/case.ts';
import { simulateExam } from './support/corvis.ts';
import { drawnSet } from './support/drawn.ts';
import { expectAnalysis, onePhoto } from './support/one-photo.ts';
import { builtRelease, test } from './support/static-host.ts';
import { openTab, prescription, summary } from './support/work-up.ts';

test.use({ serviceWorkers: 'allow', permissions: ['clipboard-read', 'clipboard-write'] });

const PATIENT = 'Quixley';

async function seePatient(page: Page): Promise<void> {
  await expectAnalysis(page.locator('kera-screen'), `${PATIENT}.jpg`);
  await page
    .getByRole('radiogroup', { name: /^Eye of/ })
    .getByLabel('Right eye')
    .check();
  await openTab(page, 'Work-up');
  await prescription(page).fill(`${PATIENT} takes Pred Forte qid`);
  await page.getByText('Adjust for your clinic').click();
  await page.getByLabel('Fungal share').fill('20');
  await expect(summary(page)).toContainText('At your 20% fungal share');
  await openTab(page, 'Follow-up');
  const second = page.getByRole('region', { name: 'Second visit' });
  await second.locator('input[type=file]').setInputFiles(await onePhoto(page, `${PATIENT}-2.jpg`));
  await expect(second.locator('[data-verdict], [data-refusal]')).toBeVisible();

  await openTab(page, 'Keratoconus');
  const video = test.info().outputPath(`${PATIENT}_Ann_Right_20250301_091000.avi`);
  linkSync(simulateExam(1).path, video);
  await picker(page).setInputFiles(video);
  await expect(page.locator('kera-screen-corvis [data-verdict]').first()).toBeVisible();
  await page.getByRole('button', { name: 'Save case' }).click();
  await download(page, 'Save the file');
  await openTab(page, 'Report');
  await download(page, 'Save FHIR');
  for (const tab of await page.locator('.tabs button').all()) {
    await tab.click();
    await expect(page.getByText('Loading…').filter({ visible: true })).toHaveCount(0);
  }
}

/** Teaches on drawn eyes whose file names hold the patient's, and installs the pack. */
async function teach(page: Page): Promise<void> {
  const photos = drawnSet()
    .filter((path) => /\/(fungal|viral)\/.*-0\.png$/.test(path))
    .map(
      (path) =>
        [path.replace('drawn', PATIENT), readFileSync(`target/drawn/${path}`, 'base64')] as const,
    );
  await page.evaluate(async (photos) => {
    const { createScreener } = (await import(`${location.href}kerascreen.js`)) as typeof Api;
    const screener = await createScreener();
    const files = photos.map(([path, bytes]) => ({
      path,
      file: new File([Uint8Array.from(atob(bytes), (it) => it.charCodeAt(0))], path),
    }));
    await screener.installPack((await screener.teach({ task: 'cause', files })).pack);
    screener.destroy();
  }, photos);
}

/** Everything that the origin has stored. Cached files are given by their hashes. */
async function readStorage() {
  const asText = (_: string, value: unknown) =>
    value instanceof ArrayBuffer || ArrayBuffer.isView(value)
      ? new TextDecoder('latin1').decode(value)
      : value instanceof Blob
        ? 'UNREAD BLOB'
        : value;
  const settled = <T>(request: IDBRequest<T>) =>
    new Promise<T>((resolve) => (request.onsuccess = () => resolve(request.result)));
  const records: string[] = [];
  for (const { name = '' } of await indexedDB.databases()) {
    const database = await settled(indexedDB.open(name));
    for (const table of Array.from(database.objectStoreNames)) {
      const store = database.transaction(table).objectStore(table);
      const rows = await Promise.all([settled(store.getAllKeys()), settled(store.getAll())]);
      records.push(JSON.stringify(rows, asText));
    }
  }
  const cached: Record<string, string> = {};
  for (const name of await caches.keys()) {
    const cache = await caches.open(name);
    for (const key of await cache.keys()) {
      const bytes = await (await cache.match(key))!.arrayBuffer();
      const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', bytes));
      cached[key.url] = key.url.endsWith('/release')
        ? new TextDecoder().decode(bytes)
        : Array.from(digest, (byte) => byte.toString(16).padStart(2, '0')).join('');
    }
  }
  const files = await navigator.storage.getDirectory();
  return {
    databases: (await indexedDB.databases()).map(({ name }) => name),
    records: records.join(),
    cached,
    settings: Object.entries(localStorage),
    others: [
      document.cookie,
      sessionStorage.length,
      history.state,
      (await files.keys().next()).done,
    ],
  };
}

test('a whole case and a Teach run send nothing and store nothing of the patient', async ({
  page,
  context,
  serve,
}) => {
  const host = await serve({ '/app/': 'www/dist' });
  const site = `${host.origin}/app/`;
  const seen: { method: string; url: string; byServiceWorker: boolean }[] = [];
  const said: string[] = [];
  context.on('request', (it) =>
    seen.push({ method: it.method(), url: it.url(), byServiceWorker: it.serviceWorker() !== null }),
  );
  context.on('console', (message) => said.push(message.text()));
  page.on('websocket', (socket) => said.push(`WebSocket ${socket.url()}`));
  await page.goto(site);
  await seePatient(page);
  await teach(page);
  await expect(page.locator('[data-offline=ready]')).toBeVisible();

  const built = builtRelease().files;
  const allowed = [
    ...built.map(({ url }) => url),
    ...['', 'release.json', 'service-worker.js', 'kerascreen.config.json'],
  ].map((path) => `GET ${site}${path}`);
  const requests = [
    ...seen.filter(({ url }) => !url.startsWith('blob:')).map((it) => `${it.method} ${it.url}`),
    ...host.log.map(({ method, url }) => `${method} ${host.origin}${url}`),
  ];
  expect(requests.filter((request) => !allowed.includes(request))).toEqual([]);
  // The recording does reach into workers, and a blocked attempt would have been logged.
  expect(seen.some(({ url }) => url.includes('densenet'))).toBe(true);
  expect(seen.some(({ byServiceWorker }) => byServiceWorker)).toBe(true);
  expect(said.join()).not.toMatch(new RegExp(`${PATIENT}|WebSocket|Content Security Policy`, 'i'));

  const stored = await page.evaluate(readStorage);
  const { [`${site}kept/release`]: release, ...files } = stored.cached;
  const config = readFileSync('www/dist/kerascreen.config.json');
  expect(new Set(Object.values(files))).toEqual(
    new Set([...built.map((it) => it.sha256), sha256(config)]),
  );
  expect(stored).toMatchObject({
    databases: ['kerascreen:/app/:packs'],
    settings: [['kerascreen:/app/:local-fungal-share', '{"version":1,"percent":20}']],
    others: ['', 0, null, true],
  });
  expect(stored.records).toContain('fungal');
  // JFIF, IHDR and RIFF are in the first bytes of the photos and the video.
  const traces = new RegExp(`${PATIENT}|Pred Forte|JFIF|IHDR|RIFF|UNREAD BLOB`);
  expect(traces.exec(stored.records + release!)?.[0]).toBeUndefined();
  expect([page.url(), await page.title()]).toEqual([site, 'KeraScreen']);
  // A browser writes other fields to disk, for restoring tabs and for filling forms.
  await expect(
    page.locator(':is(textarea, input[type=text], input:not([type])):not([autocomplete=off])'),
  ).toHaveCount(0);

  await page.getByRole('button', { name: 'Copy diagnostics' }).click();
  await expect(page.getByRole('dialog')).toContainText('Copied');
  expect(await accessibilityFaults(page)).toEqual([]);
  const diagnostics = await page.evaluate(() => navigator.clipboard.readText());
  expect(diagnostics).not.toMatch(traces);
  expect(JSON.parse(diagnostics)).toMatchObject({
    build: builtRelease().build,
    engine: { chosen: 'auto', running: 'cpu' },
    calls: { analyzeCorvis: { lastMs: expect.any(Number) } },
  });
});

test('neither the page, the frame nor their workers can reach another origin', async ({
  page,
  serve,
}) => {
  const [host, other] = [await serve({ '/': 'www/dist' }), await serve()];
  other.put('/open', '');
  const reach = (url: string) =>
    fetch(url).then(
      () => 'reached',
      () => 'blocked',
    );
  await page.goto(`${host.origin}/release.json`);
  expect(await page.evaluate(reach, `${other.origin}/open`)).toBe('reached');

  for (const path of ['/', `/frame.html#origin=${host.origin}`]) {
    const starting = page.waitForEvent('worker');
    await page.goto(host.origin + path);
    const worker = await starting;
    expect(await worker.evaluate(reach, `${host.origin}/release.json`)).toBe('reached');
    expect(await worker.evaluate(reach, `${other.origin}/open`)).toBe('blocked');
    expect(await page.evaluate(reach, `${other.origin}/open`)).toBe('blocked');
  }
  expect(other.log).toHaveLength(1);
});
