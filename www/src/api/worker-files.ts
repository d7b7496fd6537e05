import { SITE_FOLDER } from '../site.ts';

export interface WorkerFiles {
  script: URL;
  /** The addresses of its files by their SHA-256, where they do not lie beside it. */
  moved?: Record<string, string>;
}

let bundled: WorkerFiles | undefined;

/** For the npm package's entry, which lists the worker's files so that a bundler copies them. */
export function useBundledFiles(files: WorkerFiles): void {
  bundled = files;
}

export function workerFiles(assetsUrl: string | undefined): WorkerFiles {
  if (!assetsUrl && bundled) return bundled;
  const folder = assetsUrl
    ? new URL(assetsUrl.replace(/\/?$/, '/'), document.baseURI)
    : SITE_FOLDER;
  return { script: new URL('worker.js', folder) };
}
