import { readdirSync, readFileSync } from 'node:fs';

import { expect, type Page } from '@playwright/test';

import { sha256 } from '../www/build/assets.ts';
import { accessibilityFaults } from './support/accessibility.ts';
import { simulateExam } from './support/corvis.ts';
import { expectAnalysis } from './support/one-photo.ts';
import { builtFile, builtRelease, type StaticHost, test } from './support/static-host.ts';

test.use({ serviceWorkers: 'allow' });

const app = (page: Page) => page.locator('kera-screen');
const expectReady = (page: Page) => expect(app(page)).toHaveAttribute('data-offline', 'ready');
const buildOf = (page: Page) => page.locator('meta[name=kerascreen-build]');
const keptKeys = (page: Page) =>
  page.evaluate(async () => {
    const cache = await caches.open(`kerascreen:${location.href}`);
    return (await cache.keys()).map(({ url }) => url).join();
  });

/** Puts a version on the host whose page differs, and which has one file more. */
function publishNextVersion(host: StaticHost, folder: string): void {
  const release = builtRelease();
  const page = readFileSync('www/dist/index.html', 'utf8').replace(release.build, 'next');
  const changed = Object.entries({ 'index.html': page, 'added.js': '// added' });
  for (const [path, body] of changed) host.put(folder + path, body);
  host.put(folder, page);
  const files = [
    ...release.files.filter(({ url }) => url !== 'index.html'),
    ...changed.map(([url, body]) => ({ url, size: Buffer.byteLength(body), sha256: sha256(body) })),
  ];
  host.put(`${folder}release.json`, JSON.stringify({ ...release, build: 'next', files }));
}

test('after one visit the whole site works with the server stopped', async ({ page, serve }) => {
  const host = await serve({ '/app/': 'www/dist' });
  host.put('/app/kerascreen.config.json', '{"version":1,"packs":{"signs":"packs/own.kspack"}}');
  host.put('/app/packs/own.kspack', 'added after the build');
  await page.addInitScript(() => {
    navigator.storage.persist = () => Promise.resolve(Boolean((document.title = 'asked')));
  });
  await page.goto(`${host.origin}/app/`);
  await expectReady(page);
  await expect(page.getByText('Ready offline')).toBeVisible();
  await expect(page).toHaveTitle('asked');
  for (const { url, size } of builtRelease().files) {
    if (size > 5e5) expect(host.rangesOf(`/app/${url}`), url).toEqual(['whole']);
  }
  const devTools = await page.context().newCDPSession(page);
  const { installabilityErrors } = await devTools.send('Page.getInstallabilityErrors');
  expect(installabilityErrors.filter(({ errorId }) => errorId !== 'in-incognito')).toEqual([]);

  host.stop();
  // This worker started before there was a service worker.
  const movie = `${host.origin}/app/${builtFile(/^movie/).path}`;
  expect(
    await page
      .workers()[0]!
      .evaluate(async (url) => Object.keys((await import(url)) as object), movie),
  ).not.toEqual([]);

  await page.reload();
  await expectReady(page);
  await expectAnalysis(app(page));
  await page.locator('input[type=file]').first().setInputFiles(simulateExam(1).path);
  await expect(page.locator('kera-screen-corvis [data-verdict]').first()).toBeVisible();

  const written = readdirSync('www/dist', { recursive: true, encoding: 'utf8' }).filter(
    (path) => path.includes('.') && !['release.json', 'service-worker.js'].includes(path),
  );
  const missing = await page.evaluate(
    async (paths) => {
      const answers = await Promise.allSettled(paths.map((path) => fetch(path)));
      return paths.filter((_, index) => answers[index]!.status === 'rejected');
    },
    [...written, 'packs/own.kspack', 'never-there'],
  );
  expect(missing).toEqual(['never-there']);
});

test('an update needs consent, waits for every case, and leaves the neighbours alone', async ({
  page,
  context,
  serve,
}) => {
  const host = await serve({ '/app/inner/': 'www/dist', '/app/': 'www/dist' });
  const [site, inner] = [`${host.origin}/app/`, `${host.origin}/app/inner/`];
  const { build } = builtRelease();
  await page.goto(site);
  await page.evaluate(async () => (await caches.open('portal')).put('/theirs', new Response('')));
  await expectReady(page);
  const neighbour = await context.newPage();
  await neighbour.goto(inner);

  publishNextVersion(host, '/app/');
  await page.reload();
  await expect(page.getByText('A new version is ready')).toBeVisible();
  expect(host.rangesOf(`/app/${builtFile(/densenet/).path}`)).toEqual(['whole']);
  expect(await accessibilityFaults(page)).toEqual([]);
  await expectReady(neighbour);

  // With every tab closed a browser would switch service workers, unasked.
  await page.goto('about:blank');
  await page.goto(site);
  await expect(buildOf(page)).toHaveAttribute('content', build);
  const update = page.getByRole('button', { name: 'Update and reload' });
  await expectAnalysis(app(page));
  await update.click();
  await expect(page.getByText('Finish this case first')).toBeVisible();

  const second = await context.newPage();
  await second.goto(site);
  await second.getByRole('button', { name: 'Update and reload' }).click();
  await expect(second.getByText('Close the other KeraScreen tabs')).toBeVisible();
  await page.close();
  host.stop();
  await second.getByRole('button', { name: 'Update and reload' }).click();
  await expect(buildOf(second)).toHaveAttribute('content', 'next');
  await expectReady(second);

  await host.start();
  await second.reload();
  await expect.poll(() => keptKeys(second)).not.toContain(builtFile(/^index.html/).sha256);
  host.stop();
  await neighbour.reload();
  await expect(buildOf(neighbour)).toHaveAttribute('content', build);
  await expectReady(neighbour);
  expect(await second.evaluate(async () => (await caches.match('/theirs'))?.status)).toBe(200);
});

test('downloads resume on the next visit, and the background gives way to the user', async ({
  page,
  serve,
}) => {
  const host = await serve({ '/': 'www/dist' });
  const [weights, rten] = [builtFile(/densenet/), builtFile(/rten_bg/)];
  let isCut = false;
  const stall = ({ path, bytes }: typeof rten): void =>
    host.next(`/${path}`, (response) => {
      isCut = false;
      response.on('close', () => (isCut = true));
      response.writeHead(200, { 'content-length': bytes.length }).write(bytes.subarray(0, 5e5));
      setTimeout(() => response.write(bytes.subarray(5e5, 5e5 + 100)), 2200);
    });
  stall(weights);
  await page.goto(host.origin);
  await expect.poll(() => keptKeys(page)).toContain(`pieces/${weights.sha256}`);
  const asked = host.log.map(({ url }) => url).join();
  expect(asked).toMatch(/core_bg.*densenet/);
  expect(asked).not.toContain('rten');

  stall(rten);
  await page.reload();
  await expect.poll(() => keptKeys(page)).toContain(`pieces/${rten.sha256}`);
  expect(host.rangesOf(`/${weights.path}`)).toEqual(['whole', 'bytes=500100-']);
  await expect(app(page)).toHaveAttribute('data-offline', 'saving');
  await expect(page.getByText(/Saving for offline use: \d+%/)).toBeVisible();

  // Now the user needs the very file that the background is fetching.
  await page.getByRole('combobox', { name: 'Engine' }).selectOption('wonnx');
  await expect.poll(() => isCut, { timeout: 10_000 }).toBe(true);
  await expect.poll(() => host.rangesOf(`/${rten.path}`)).toHaveLength(2);
  await page.getByRole('combobox', { name: 'Engine' }).selectOption('cpu');
  await expectReady(page);
  expect(host.rangesOf(`/${rten.path}`).slice(0, 2)).toEqual(['whole', 'bytes=500100-']);
  expect(await keptKeys(page)).not.toContain('pieces');
});

test('a damaged file is never kept, and full storage costs only the offline copy', async ({
  page,
  serve,
}) => {
  const host = await serve({ '/': 'www/dist' });
  const icon = builtFile(/192.png/);
  host.put(`/${icon.path}`, Buffer.alloc(icon.bytes.length));
  await page.goto(host.origin);
  await expect(app(page)).toHaveAttribute('data-offline', 'paused');
  expect(await keptKeys(page)).not.toContain(icon.sha256);

  host.answers.clear();
  const devTools = await page.context().newCDPSession(page);
  const { origin } = host;
  await devTools.send('Storage.clearDataForOrigin', { origin, storageTypes: 'cache_storage' });
  await devTools.send('Storage.overrideQuotaForOrigin', { origin, quotaSize: 2e6 });
  await page.reload();
  await expectAnalysis(app(page));
  await expect(page.getByText('Free some space')).toBeVisible();
});
