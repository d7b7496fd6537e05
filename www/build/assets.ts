import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';

import type { Plugin } from 'vite';

export function describe(path: string): { size: number; sha256: string } {
  const bytes = readFileSync(path);
  return { size: bytes.length, sha256: sha256(bytes) };
}

export function sha256(content: string | Buffer): string {
  return createHash('sha256').update(content).digest('hex');
}

/**
 * `import asset from './file?asset'` gives its URL, size and hash, so that it can be checked.
 * Wasm is shipped compressed: what a server compresses resumes only at three times the size.
 */
export function describedAssets(): Plugin {
  const suffix = '?asset';
  return {
    name: 'described-assets',
    enforce: 'pre',
    async load(id) {
      if (!id.endsWith(suffix)) return null;
      const path = id.slice(0, -suffix.length);
      if (!path.endsWith('.wasm')) {
        return `import url from ${JSON.stringify(`${path}?url`)};
          export default { url, ...${JSON.stringify(describe(path))} };`;
      }
      const source = await promisify(gzip)(readFileSync(path));
      const facts = { size: source.length, sha256: sha256(source), isGzipped: true };
      // Some servers would take a name that ends in .gz as their own encoding.
      const fileName = `assets/${basename(path, '.wasm')}-${facts.sha256.slice(0, 8)}.gz.wasm`;
      const file = this.emitFile({ type: 'asset', fileName, source });
      return `export default { url: import.meta.ROLLUP_FILE_URL_${file}, ...${JSON.stringify(facts)} };`;
    },
  };
}
