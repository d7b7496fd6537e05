import { readFileSync } from 'node:fs';

import { expect, type Page } from '@playwright/test';

import type { FromFrame, ToFrame } from '../www/src/kerascreen.ts';
import { expectAnalysis, onePhoto, OUTCOME, outcomeIn } from './support/one-photo.ts';
import { asFile } from './support/pictures.ts';
import { type StaticHost, test } from './support/static-host.ts';

test.use({ serviceWorkers: 'allow' });

/** The policy that the docs give, for the site at `origin`. */
function documentedPolicy(origin: string): string {
  const docs = readFileSync('docs/embedding.md', 'utf8');
  const [, policy] = /^Content-Security-Policy:([^`]+)/m.exec(docs)!;
  return policy!.replaceAll('https://kerascreen.example', origin).replace(/\s+/g, ' ').trim();
}

/** Opens a page with one script tag, under the documented policy. Returns what it complains of. */
async function openPortal(page: Page, host: StaticHost, name: string, body: string) {
  const site = `http://${name === 'localhost' ? '127.0.0.1' : 'cdn.test'}:${host.port}`;
  host.put(
    '/portal',
    `<!doctype html><title>Portal</title><script type="module" src="${site}/v1/kerascreen.js"></script>${body}`,
    { 'content-security-policy': documentedPolicy(site) },
  );
  const complaints: string[] = [];
  page.on('console', (it) => it.type() === 'error' && complaints.push(it.text()));
  page.on('pageerror', (error) => complaints.push(error.message));
  await page.goto(`http://${name}:${host.port}/portal`);
  return complaints;
}

test('two widgets work on a plain-HTTP page of another origin, and leak nothing', async ({
  page,
  serve,
}) => {
  const host = await serve({ '/v1/': 'www/dist' });
  await page.addInitScript(() => {
    const before = new Set(Object.getOwnPropertyNames(window));
    document.addEventListener('list-globals', () => {
      document.title =
        Object.getOwnPropertyNames(window)
          .filter((it) => !before.has(it) && !it.startsWith('__p'))
          .join() || 'none';
    });
  });
  const body = '<button>Theirs</button><kera-screen></kera-screen><kera-screen></kera-screen>';
  const complaints = await openPortal(page, host, 'intranet.test', body);
  expect(await page.evaluate(() => [isSecureContext, crossOriginIsolated])).toEqual([false, false]);

  const [first, second] = await page.locator('kera-screen').all();
  await expectAnalysis(first!);
  await expect(outcomeIn(second!)).toHaveCount(0);
  await expectAnalysis(second!);
  await expect(second!.locator('[data-engine]')).toHaveAttribute('data-engine', 'cpu');
  await expect(second!.getByRole('article').locator('img')).not.toHaveJSProperty('naturalWidth', 0);

  // Plain HTTP has no clipboard either.
  await second!.getByRole('button', { name: 'Copy diagnostics' }).click();
  await expect(page.getByRole('dialog')).toContainText(
    /Select this text[^]*"secureContext": false/,
  );

  await page.evaluate(() => document.dispatchEvent(new Event('list-globals')));
  await expect(page).toHaveTitle('none');
  const sheets = () => document.styleSheets.length + document.adoptedStyleSheets.length;
  expect([await page.evaluate(sheets), complaints]).toEqual([0, []]);
});

test('fifty mounts leave no worker, service worker or cache', async ({ page, serve }) => {
  const host = await serve({ '/v1/': 'www/dist' });
  const complaints = await openPortal(page, host, 'localhost', '');
  let started = 0;
  page.on('worker', () => started++);
  await page.evaluate(async () => {
    for (let round = 0; round < 50; round++) {
      const element = document.body.appendChild(document.createElement('kera-screen'));
      // Removed before, during and after the start of its worker.
      await new Promise((done) =>
        round === 25
          ? element.addEventListener('kera-ready', done)
          : setTimeout(done, 15 * (round % 5)),
      );
      element.remove();
    }
  });
  await expect.poll(() => page.workers().length).toBe(0);
  expect(started).toBeGreaterThan(1);
  const kept = async () => [
    ...(await navigator.serviceWorker.getRegistrations()),
    ...(await caches.keys()),
  ];
  expect([await page.evaluate(kept), complaints]).toEqual([[], []]);
});

/** A page at portal.test with the frame from cdn.test, which names `origin` as its host. */
async function openFrame(page: Page, host: StaticHost, origin: string) {
  host.put(
    '/portal',
    `<!doctype html><script>heard = []; onmessage = ({ data }) => heard.push(data);</script>
    <iframe width="900" height="700" src="http://cdn.test:${host.port}/frame.html#origin=${origin}&case-id=A"></iframe>`,
  );
  await page.goto(`http://portal.test:${host.port}/portal`);
  return {
    heard: () => page.evaluate<FromFrame[]>('heard'),
    send: (message: object) => page.evaluate((it) => frames[0]!.postMessage(it, '*'), message),
    element: page.frameLocator('iframe').locator('kera-screen'),
  };
}

test('the frame speaks the element’s events to the named origin', async ({ page, serve }) => {
  const host = await serve({ '/': 'www/dist' });
  const { heard, send } = await openFrame(page, host, `http://portal.test:${host.port}`);
  await expect.poll(heard).toContainEqual({ type: 'kera-listening' });
  await send({ type: 'kera-set', attributes: { 'case-id': 'B' } } satisfies ToFrame);
  await (
    await asFile(page, await onePhoto(page))
  ).evaluate((file) => {
    const args = [[file], { eye: 'left' }];
    frames[0]!.postMessage({ type: 'kera-call', id: 1, method: 'addFiles', args }, '*');
  });
  await expect.poll(async () => JSON.stringify(await heard())).toContain(`"${OUTCOME}"`);
  expect((await heard()).find((it) => JSON.stringify(it).includes(`"${OUTCOME}"`))).toMatchObject({
    detail: { caseId: 'B', eye: 'left' },
  });

  await send({ type: 'kera-call', id: 2, method: 'saveCase' });
  await send({ type: 'kera-set', id: 3, attributes: { 'assets-url': '/elsewhere/' } });
  const answers = async () =>
    (await heard()).flatMap((it) =>
      it.type === 'kera-answer' && it.id ? [[it.id, it.refusal?.code]] : [],
    );
  await expect.poll(answers).toEqual([
    [1, undefined],
    [2, 'bad-input'],
    [3, 'bad-input'],
  ]);
});

test('the frame neither hears nor tells any other origin', async ({ page, serve }) => {
  const host = await serve({ '/': 'www/dist' });
  const { heard, send, element } = await openFrame(page, host, 'http://other.test');
  await expect(element).toBeVisible();
  await send({ type: 'kera-set', attributes: { 'case-id': 'B' } } satisfies ToFrame);
  await expectAnalysis(element);
  await expect(element).toHaveAttribute('case-id', 'A');
  expect(await heard()).toEqual([]);

  await openFrame(page, host, '*');
  await expect(page.frameLocator('iframe').locator('body')).toContainText('Name the one origin');
});

for (const form of ['element', 'frame']) {
  test(`the example portal gets findings from the ${form}`, async ({ page, serve }) => {
    const host = await serve({ '/site/': 'www/dist' });
    await page.goto(`${host.origin}/site/portal/?form=${form}`);
    await expect(page.locator('#events')).toContainText('kera-ready');
    await page.getByLabel('Files from the record').setInputFiles(await onePhoto(page));
    await expect(page.locator('#events')).toContainText(`case-1 · right · ${OUTCOME}`);
  });
}
