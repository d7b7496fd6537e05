/** A project outside the checkout that installs the npm package, as its users do. */

import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

import { expect, type Page } from '@playwright/test';
import { build, createServer } from 'vite';

import { expectAnalysis } from './one-photo.ts';
import { test } from './static-host.ts';

const page = (script: string) =>
  `<!doctype html><title>App</title><script type="module" src="${script}"></script><kera-screen></kera-screen>`;

const FILES = {
  'package.json': '{ "private": true, "type": "module" }',
  'plain.html': page('node_modules/kerascreen/www/dist/kerascreen.js'),
  'index.html': page('./main.ts'),
  'main.ts': `
    import { createScreener, type FromFrame } from 'kerascreen';

    export async function verdictOf(file: Blob): Promise<'seen' | 'unsure' | 'not-seen'> {
      const screener = await createScreener();
      // @ts-expect-error A path is no Blob.
      void screener.decodePhoto('eye.jpg');
      const { lesion } = await screener.analyzePhoto(file);
      // @ts-expect-error The types that come from Rust are there too.
      lesion.probability satisfies string;
      return lesion.verdict;
    }
    export const caseOf = (it: FromFrame) => (it.type === 'kera-photo' ? it.detail.caseId : null);
    document.querySelector('kera-screen')?.addEventListener('kera-ready', ({ detail }) => {
      document.title = detail.engine;
    });`,
};

export function run(folder: string, command: string, ...args: string[]): string {
  const { status, stdout, stderr } = spawnSync(command, args, { cwd: folder, encoding: 'utf8' });
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

async function expectToWork(page: Page, url: string): Promise<void> {
  await page.goto(url);
  await expectAnalysis(page.locator('kera-screen'));
}

/** Declares the tests. `source` gives the arguments of `npm install`. */
export function testPackageFrom(source: (folder: string) => string[]): void {
  let root = '';
  test.beforeAll(() => {
    root = mkdtempSync(join(tmpdir(), 'kerascreen-app-'));
    for (const [name, text] of Object.entries(FILES)) writeFileSync(join(root, name), text);
    run(root, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', ...source(root));
  });
  test.afterAll(() => rmSync(root, { recursive: true, force: true }));

  test('the package has types', () => {
    const options = '--noEmit --strict --target es2022 --module nodenext';
    expect(run(root, resolve('node_modules/.bin/tsc'), ...options.split(' '), 'main.ts')).toBe('');
  });

  test('the package analyses a photo in a plain page', async ({ page, serve }) => {
    await expectToWork(page, `${(await serve({ '/': root })).origin}/plain.html`);
  });

  test('the package analyses a photo under Vite’s dev server', async ({ page }) => {
    const server = await createServer({ root, logLevel: 'warn', server: { host: '127.0.0.1' } });
    await server.listen();
    await expectToWork(page, server.resolvedUrls!.local[0]!).finally(() => server.close());
  });

  test('the package analyses a photo in a built Vite app', async ({ page, serve }) => {
    await build({ root, base: '/app/', logLevel: 'warn' });
    await expectToWork(page, `${(await serve({ '/app/': join(root, 'dist') })).origin}/app/`);
  });
}
