import { writeFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';

import { build } from 'rolldown';
import type { Plugin } from 'vite';

import { describe } from './assets.ts';

/**
 * Writes the npm package's entry for bundlers. A bundler copies and renames each file that is named
 * in a `new URL()`, but does not look inside it. So the entry names every file of the worker's, and
 * the worker's scripts are joined into one.
 */
export function bundlerEntry(folder: string): Plugin {
  return {
    name: 'bundler-entry',
    async writeBundle({ dir = '' }, bundle) {
      const { output } = await build({
        input: join(dir, 'worker.js'),
        output: { file: join(folder, 'worker.js'), codeSplitting: false, minify: true },
      });
      const site = relative(folder, dir);
      const moved = Object.values(bundle)
        .filter(
          ({ type, fileName }) => type === 'asset' && output[0].code.includes(basename(fileName)),
        )
        .map(({ fileName }) => {
          const { sha256 } = describe(join(dir, fileName));
          return `    '${sha256}': new URL('${site}/${fileName}', import.meta.url).href,`;
        });
      const entry = [
        `import { useBundledFiles } from '${site}/kerascreen.js';`,
        `export * from '${site}/kerascreen.js';`,
        'useBundledFiles({',
        "  script: new URL('./worker.js', import.meta.url),",
        '  moved: {',
        ...moved,
        '  },',
        '});',
      ];
      writeFileSync(join(folder, 'index.js'), `${entry.join('\n')}\n`);
    },
  };
}
