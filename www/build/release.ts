import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';

import { build } from 'rolldown';
import type { Plugin } from 'vite';

import type { Release } from '../src/download/store.ts';
import { describe, sha256 } from './assets.ts';

/** A site edits this after the build, so the page hashes it for itself. */
const CONFIG = 'kerascreen.config.json';
const BUILD_PLACEHOLDER = '<meta name="kerascreen-build" content="" />';

/** Lists whatever the build wrote in release.json, and adds the service worker. */
export function release(serviceWorker: string): Plugin {
  return {
    name: 'release',
    async writeBundle({ dir = '' }) {
      const paths = readdirSync(dir, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile() && entry.name !== CONFIG)
        .map((entry) => relative(dir, join(entry.parentPath, entry.name)).replaceAll(sep, '/'))
        .sort();
      const list = (): Release['files'] =>
        paths.map((url) => ({ url, ...describe(join(dir, url)) }));

      const id = sha256(JSON.stringify(list())).slice(0, 12);
      for (const page of paths.filter((path) => path.endsWith('.html'))) {
        const html = readFileSync(join(dir, page), 'utf8');
        const stamp = BUILD_PLACEHOLDER.replace('""', `"${id}"`);
        writeFileSync(join(dir, page), html.replace(BUILD_PLACEHOLDER, stamp));
      }
      const listed: Release = { format: 1, build: id, files: list() };
      writeFileSync(join(dir, 'release.json'), JSON.stringify(listed));

      // One classic script, since not every browser runs a module as a service worker.
      await build({
        input: serviceWorker,
        output: { file: join(dir, 'service-worker.js'), format: 'iife', minify: true },
      });
    },
  };
}
