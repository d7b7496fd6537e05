import { Refusal } from '../refusal.ts';
import { sleep } from '../worker/tasks.ts';

const LONGEST_BLOCK_MS = 15;

export function checkBlob(file: unknown): Blob {
  // Not `instanceof`, which a file from another frame would fail.
  if (/^\[object (Blob|File)]$/.test(Object.prototype.toString.call(file))) return file as Blob;
  throw new Refusal('bad-input', 'Pass the file as a Blob or a File.');
}

export function checkBlobs(files: Iterable<Blob>): Blob[] {
  if (Symbol.iterator in Object(files)) return [...files].map(checkBlob);
  throw new Refusal('bad-input', 'Pass the files as an array of Blobs or Files.');
}

/** As `checkBlobs`, for files that go to the worker in one message. */
export async function sendableBlobs(files: Iterable<Blob>): Promise<Blob[]> {
  const blobs = checkBlobs(files);
  let pausedAt = performance.now();
  for (const blob of blobs) {
    // The page blocks on the disk for each file's size, at the latest when the message is posted.
    Reflect.get(blob, 'size');
    if (performance.now() - pausedAt < LONGEST_BLOCK_MS) continue;
    await sleep(0);
    pausedAt = performance.now();
  }
  return blobs;
}

export function checkText(text: unknown): string {
  if (typeof text === 'string') return text;
  throw new Refusal('bad-input', 'Pass the medication as a string.');
}

export function checkObject<T>(value: T, name: string): T {
  if (Object.prototype.toString.call(value) === '[object Object]') return value;
  throw new Refusal('bad-input', `Pass the ${name} as an object.`);
}
