import { expect, type Page } from '@playwright/test';

import type * as Api from '../www/src/kerascreen.ts';
import { builtFile, type StaticHost, test } from './support/static-host.ts';

/** A screener on a plain-HTTP page, and a call that needs only the core module. */
async function open(page: Page, host: StaticHost) {
  host.put('/', '<!doctype html><title>Host</title>');
  await page.goto(`http://intranet.test:${host.port}/`);
  expect(await page.evaluate(() => isSecureContext)).toBe(false);
  const screener = await page.evaluateHandle(
    async (url) => ((await import(url)) as typeof Api).createScreener(),
    '/site/kerascreen.js',
  );
  return () =>
    screener.evaluate((it) =>
      it.scoreSigns({}).then(
        () => 'answered',
        (error: unknown) => (error as Api.Refusal).code,
      ),
    );
}

test('a download resumes after each of many drop-outs', async ({ page, serve }) => {
  const host = await serve({ '/site/': 'www/dist' });
  const { path, bytes } = builtFile(/core_bg/);
  const step = Math.ceil(bytes.length / 5);
  host.answers.set(`/site/${path}`, (response, { headers }) => {
    const from = Number(/\d+/.exec(headers.range ?? '0'));
    response.writeHead(from > 0 ? 206 : 200, {
      'content-length': bytes.length - from,
      'content-range': `bytes ${from}-${bytes.length - 1}/${bytes.length}`,
    });
    response.write(bytes.subarray(from, from + step));
    // A browser drops what the worker has not read when the connection breaks.
    setTimeout(() => response.socket?.end(), 200);
  });
  expect(await (await open(page, host))()).toBe('answered');
  const starts = host.rangesOf(`/site/${path}`).map((range) => Number(/\d+/.exec(range) ?? 0));
  expect(starts).toEqual(starts.toSorted((a, b) => a - b));
  expect(new Set(starts).size).toBeGreaterThanOrEqual(5);
});

test('wrong bytes are fetched again, past the browser’s cache, and never used', async ({
  page,
  serve,
}) => {
  const host = await serve({ '/site/': 'www/dist' });
  const { path, bytes } = builtFile(/core_bg/);
  const damaged = Buffer.from(bytes);
  // In gzip's time stamp, which only the hash covers.
  damaged[4]! ^= 1;
  const call = await open(page, host);
  for (const body of [damaged, bytes.subarray(0, 1000), '<!doctype html>Sign in to the Wi-Fi']) {
    host.put(`/site/${path}`, body, { 'cache-control': 'max-age=86400' });
    expect(await call()).toBe('download-failed');
  }
  host.answers.delete(`/site/${path}`);
  expect(await call()).toBe('answered');
});

test('a script that failed to load is fetched again at the next call', async ({ page, serve }) => {
  const host = await serve({ '/site/': 'www/dist' });
  const call = await open(page, host);
  for (const path of ['worker.js', builtFile(/^core-(?!plain)/).path]) {
    host.answers.set(`/site/${path}`, (response) => response.destroy());
    expect(await call()).toBe('download-failed');
    host.answers.delete(`/site/${path}`);
  }
  expect(await call()).toBe('answered');
});
