import { join } from 'node:path';
import { defineConfig } from 'vite';

import { describedAssets } from './build/assets.ts';
import { bundlerEntry } from './build/bundler-entry.ts';
import { privateLit } from './build/private-lit.ts';
import { release } from './build/release.ts';

const source = (path: string): string => join(import.meta.dirname, path);

export default defineConfig({
  base: './',
  plugins: [
    describedAssets(),
    privateLit(),
    release(source('src/worker/service-worker.ts')),
    bundlerEntry(source('package')),
  ],
  build: {
    target: 'es2022',
    // Older targets would have light-dark() and nesting rewritten, which fails in a shadow root.
    cssTarget: ['chrome123', 'firefox120', 'safari17.5'],
    assetsInlineLimit: 0,
    // The preload helper needs a document, which the worker lacks.
    modulePreload: false,
    rolldownOptions: {
      input: {
        index: source('index.html'),
        benchmark: source('benchmark.html'),
        frame: source('frame.html'),
        kerascreen: source('src/kerascreen.ts'),
        worker: source('src/worker/main.ts'),
      },
      preserveEntrySignatures: 'allow-extension',
      // Scripts stay side by side, so that any of them finds worker.js beside itself.
      output: { entryFileNames: '[name].js', chunkFileNames: '[name]-[hash].js' },
    },
  },
});
