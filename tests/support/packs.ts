import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';

import type { Upload } from './pictures.ts';

const [CHECKSUM_AT, BODY_AT] = [12, 44];

export const packUpload = (buffer: Buffer, name = 'clinic.kspack'): Upload => ({
  name,
  mimeType: 'application/octet-stream',
  buffer,
});

/** Overwrites text in a pack, and mends its checksum. */
export function overwritten(pack: Buffer, at: number, text: string): Buffer {
  const bytes = Buffer.from(pack);
  bytes.write(text, at);
  createHash('sha256').update(bytes.subarray(BODY_AT)).digest().copy(bytes, CHECKSUM_AT);
  return bytes;
}

export const demonstration = (name: string) => `models/demonstration/${name}`;

/** A demonstration pack without the key that marks it as one, to stand for a clinic's own. */
export function unmarked(task: 'cause' | 'follow-up'): Upload {
  const pack = readFileSync(demonstration(`${task}.kspack`));
  return packUpload(overwritten(pack, pack.lastIndexOf('demonstration'), '_'));
}
