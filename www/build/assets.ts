import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';

import type { Plugin } from 'vite';

export function describe(path: string): { size: number; sha256: string } {
  const bytes = readFileSync(path);
  return { size: bytes.length, sha256: sha256(bytes) };
}

export function sha256(content: string | Buffer): string {
  return createHash('sha256').update(content).digest('hex');
}

/** `import asset from './file?asset'` gives its URL, size and hash, so that it can be checked. */
export function describedAssets(): Plugin {
  const suffix = '?asset';
  return {
    name: 'described-assets',
    enforce: 'pre',
    load(id) {
      if (!id.endsWith(suffix)) return null;
      const path = id.slice(0, -suffix.length);
      return `import url from ${JSON.stringify(`${path}?url`)};
        export default { url, ...${JSON.stringify(describe(path))} };`;
    },
  };
}
