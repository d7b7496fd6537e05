/** One of the site's files, as the build describes it. */
export interface Asset {
  url: string;
  size: number;
  sha256: string;
  /** The size and the hash are those of the compressed bytes. */
  isGzipped?: boolean;
}

/**
 * Marks a request that wants the server's file, so that the service worker stands aside. Unlike a
 * header of our own, this one needs no CORS preflight.
 */
export const DOWNLOAD_HEADERS = { accept: 'application/octet-stream, */*' };
