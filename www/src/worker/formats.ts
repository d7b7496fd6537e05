/** Reads users' files. The module for rare formats is fetched when Rust says that one needs it. */

import type { Picture } from '../../generated/core.js';
import type { PhotoHeader } from '../protocol.ts';
import { readFile, type Tools } from './host.ts';

type Reader = Pick<Tools, 'modules'>;

export async function readPhoto(
  { modules }: Reader,
  signal: AbortSignal,
  file: Blob,
): Promise<PhotoHeader & { picture: Picture }> {
  const { Picture } = await modules.core();
  Picture.checkFileSize(file.size);
  const bytes = await readFile(file);
  signal.throwIfAborted();
  const picture = Picture.decodeCommon(bytes);
  if (picture) return { picture, frameCount: 1, eye: null };

  const { RarePhoto } = await modules.rare();
  signal.throwIfAborted();
  const photo = new RarePhoto(bytes);
  const { width, frames, laterality } = photo;
  return {
    picture: Picture.fromRgb(width, photo.intoRgb()),
    frameCount: frames,
    eye: laterality ?? null,
  };
}

export async function decode(host: Reader, signal: AbortSignal, file: Blob): Promise<Picture> {
  return (await readPhoto(host, signal, file)).picture;
}

/** Gives a table of any format as the plain text that Rust's table readers take. */
export async function readTable({ modules }: Reader, file: Blob): Promise<Uint8Array> {
  const core = await modules.core();
  core.checkTableSize(file.size);
  const bytes = await readFile(file);
  return core.isPlainTable(bytes) ? bytes : (await modules.rare()).plainTable(bytes);
}
