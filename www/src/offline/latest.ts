/** Finds out what the server has now, and brings it into the store. */

import { type Asset, DOWNLOAD_HEADERS } from '../download/asset.ts';
import { fetchAndKeep } from '../download/keep.ts';
import type { Release, Store } from '../download/store.ts';
import { sha256, Transfer } from '../download/transfer.ts';
import type { Progress } from '../protocol.ts';
import { SITE_FOLDER } from '../site.ts';

/** The build's files, and those that the site added afterwards. The latter are stored here. */
export async function latestRelease(store: Store, signal: AbortSignal): Promise<Release> {
  const fresh = async (url: string): Promise<Response> => {
    const response = await fetch(url, { cache: 'no-cache', headers: DOWNLOAD_HEADERS, signal });
    if (!response.ok && response.status !== 404) throw new Error(`status ${response.status}`);
    return response;
  };
  const built = (await (await fresh(`${SITE_FOLDER}release.json`)).json()) as Release;
  const files = built.files.map((file) => ({ ...file, url: new URL(file.url, SITE_FOLDER).href }));

  const add = async (url: string): Promise<Uint8Array | undefined> => {
    const response = await fresh(url);
    if (!response.ok) return undefined;
    const bytes = new Uint8Array(await response.arrayBuffer());
    const asset = { url, size: bytes.length, sha256: await sha256(bytes) };
    if (!(await store.get(asset))) await store.put(asset, bytes, response.headers);
    files.push(asset);
    return bytes;
  };
  for (const pack of packsNamedIn(await add(`${SITE_FOLDER}kerascreen.config.json`))) {
    await add(pack);
  }
  return { ...built, files };
}

function packsNamedIn(config: Uint8Array | undefined): string[] {
  try {
    const { packs } = JSON.parse(new TextDecoder().decode(config)) as {
      packs: Record<string, string>;
    };
    return Object.values(packs)
      .map((path) => new URL(path, SITE_FOLDER))
      .filter(({ origin }) => origin === location.origin)
      .map(({ origin, pathname }) => origin + pathname);
  } catch {
    // The Models page reports a faulty file.
    return [];
  }
}

export async function missingFiles(store: Store, { files }: Release): Promise<Asset[]> {
  const stored = await Promise.all(files.map((file) => store.get(file)));
  return files.filter((_, index) => !stored[index]);
}

/** Stores the files that are missing, smallest first. */
export async function storeRelease(
  store: Store,
  release: Release,
  onProgress: (progress: Progress) => void,
  signal: AbortSignal,
): Promise<void> {
  const missing = (await missingFiles(store, release)).sort((a, b) => a.size - b.size);
  const total = sizeOf(release.files);
  let done = total - sizeOf(missing);
  for (const file of missing) {
    const transfer = new Transfer(file);
    const report = (): void => onProgress({ loaded: done + transfer.length, total });
    const { kept } = await fetchAndKeep(store, transfer, report, signal);
    await kept;
    done += file.size;
  }
}

function sizeOf(files: Asset[]): number {
  return files.reduce((sum, { size }) => sum + size, 0);
}
