/** A first visit over 400 kbit/s, with every connection cut each ten seconds. */

import { readFileSync } from 'node:fs';
import type { ServerResponse } from 'node:http';
import { gzipSync } from 'node:zlib';

import { expect } from '@playwright/test';

import { expectAnalysis } from '../../tests/support/one-photo.ts';
import { builtRelease, test } from '../../tests/support/static-host.ts';
import { openTab, summary } from '../../tests/support/work-up.ts';

const TICK_MS = 100;
const TYPES: Record<string, string> = { js: 'text/javascript', css: 'text/css', html: 'text/html' };

test.use({ serviceWorkers: 'allow' });

test('a first visit on a slow link that drops out', async ({ page, serve }) => {
  const host = await serve({ '/': 'www/dist' });
  const sending = new Map<ServerResponse, Buffer>();
  let [bytesATick, sent, needed] = [(400_000 / 8) * (TICK_MS / 1000), 0, 0];

  for (const { url } of builtRelease().files) {
    const bytes = readFileSync(`www/dist/${url}`);
    const packed = url.endsWith('.js') ? gzipSync(bytes) : undefined;
    needed += (packed ?? bytes).length;
    host.answers.set(`/${url}`, (response, { headers }) => {
      const from = Number(/\d+/.exec(headers.range ?? '0'));
      // As on common hosts, a range is of the uncompressed file.
      const body = from > 0 ? bytes.subarray(from) : (packed ?? bytes);
      response.writeHead(from > 0 ? 206 : 200, {
        'content-type': TYPES[url.split('.').at(-1)!] ?? 'application/octet-stream',
        'content-length': body.length,
        'cache-control': 'max-age=600',
        ...(body === packed && { 'content-encoding': 'gzip' }),
        ...(from > 0 && { 'content-range': `bytes ${from}-${bytes.length - 1}/${bytes.length}` }),
      });
      sending.set(response, body);
      response.on('close', () => sending.delete(response));
    });
  }
  const link = setInterval(() => {
    const share = Math.floor(bytesATick / sending.size);
    for (const [response, rest] of sending) {
      sent += Math.min(share, rest.length);
      response.write(rest.subarray(0, share));
      if (rest.length > share) sending.set(response, rest.subarray(share));
      else if (sending.delete(response)) response.end();
    }
  }, TICK_MS);
  const dropOuts = setInterval(() => {
    for (const response of sending.keys()) response.destroy();
  }, 10_000);

  const start = performance.now();
  const seconds = () => `${((performance.now() - start) / 1000).toFixed(1)} s`;
  await page.goto(`${host.origin}/index.html`, { waitUntil: 'commit' });
  await openTab(page, 'Work-up');
  console.log(`The forms can be filled in after ${seconds()}`);
  await expect(summary(page).locator('[data-verdict]').first()).toBeVisible({ timeout: 150_000 });
  console.log(`The work-up answers after ${seconds()}`);

  // The rest would take a quarter of an hour, and is only checked for waste.
  bytesATick *= 100;
  await expect(page.locator('[data-offline=ready]')).toBeVisible({ timeout: 60_000 });
  console.log(
    `${(sent / 1e6).toFixed(1)} MB were sent for a site of ${(needed / 1e6).toFixed(1)} MB`,
  );
  await openTab(page, 'Photo');
  await expectAnalysis(page.locator('kera-screen'));
  clearInterval(link);
  clearInterval(dropOuts);
});
