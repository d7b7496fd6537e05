/** Fixtures that serve the built site, from a sub-path as a static host might. */

import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

import { test as base, type Page } from '@playwright/test';
import sirv from 'sirv';

import type * as Api from '../../www/src/kerascreen.ts';
import { DATA } from './data.ts';

export { expect } from '@playwright/test';

declare global {
  const kerascreen: typeof Api;
  /** Fetches one of the test server's files. */
  function blobAt(path: string): Promise<Blob>;
}

export const SITE = '/clinic/kerascreen/';

const FOLDERS = {
  [SITE]: 'www/dist',
  '/suite/': 'target/suite',
  '/drawn/': 'target/drawn',
  '/forms/': 'crate/rare/tests/forms',
  '/models/': 'target/models',
  '/peer/': 'node_modules/onnxruntime-web/dist',
  '/muxer/': 'node_modules/mediabunny/dist/bundles',
  ...(DATA && { '/data/': DATA }),
};

/** A host page with the public module loaded, and nothing else. */
const BLANK = `<!doctype html><title>Host</title><script type="module">
  import * as kerascreen from '${SITE}kerascreen.js';
  const blobAt = async (path) => {
    const response = await fetch(path);
    if (!response.ok) throw new Error(path + ' is missing');
    return response.blob();
  };
  Object.assign(window, { kerascreen, blobAt });
</script>`;

export const test = base.extend<{ host: Page }, { origin: string }>({
  origin: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const mounts = Object.entries(FOLDERS).map(([path, folder]) => ({
        path,
        serve: sirv(folder, { dev: true }),
      }));
      const server = createServer((request, response) => {
        const mount = mounts.find(({ path }) => request.url?.startsWith(path));
        if (!mount) {
          response
            .writeHead(request.url === '/' ? 200 : 404, { 'content-type': 'text/html' })
            .end(BLANK);
          return;
        }
        request.url = request.url?.slice(mount.path.length - 1);
        mount.serve(request, response);
      });
      await once(server.listen(0, '127.0.0.1'), 'listening');
      await use(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
      server.close();
    },
    { scope: 'worker' },
  ],
  baseURL: ({ origin }, use) => use(origin),
  host: async ({ page }, use) => {
    await page.goto('/');
    await use(page);
  },
});

/** Runs `patch` in the worker before any of its own code. */
export async function patchWorker(page: Page, patch: () => void): Promise<void> {
  await page.context().route('**/worker.js', async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: `(${patch.toString()})();${await response.text()}` });
  });
}
