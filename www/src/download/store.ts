import type { Asset } from './asset.ts';

/** One version of the whole site. */
export interface Release {
  format: 1;
  /** Also in the `kerascreen-build` meta element of that version's pages. */
  build: string;
  files: Asset[];
}

/** These describe how a file travelled, and not the file. */
const TRANSPORT_HEADERS = ['content-encoding', 'content-length', 'content-range', 'vary'];

/**
 * The files kept for offline use, in one cache for each copy of the site. They are kept by hash,
 * so versions share what has not changed and cannot be mixed.
 */
export class Store {
  readonly #cache: Cache;
  readonly #root: string;

  private constructor(cache: Cache, folder: string) {
    this.#cache = cache;
    this.#root = `${folder}kept/`;
  }

  /** Only the site's own page does this, so a widget stores no files. */
  static async create(folder: string): Promise<Store> {
    return new Store(await caches.open(cacheName(folder)), folder);
  }

  /** Undefined also where storage is blocked, or missing as on plain HTTP. */
  static async find(folder: string): Promise<Store | undefined> {
    try {
      return (await caches.has(cacheName(folder))) ? await Store.create(folder) : undefined;
    } catch {
      return undefined;
    }
  }

  get({ sha256 }: Asset): Promise<Response | undefined> {
    return this.#cache.match(`${this.#root}files/${sha256}`);
  }

  /** Takes only bytes whose hash has been checked, and copies them before it returns. */
  async put(asset: Asset, bytes: BufferSource, headers: Headers): Promise<void> {
    const response = new Response(bytes, { headers });
    for (const name of TRANSPORT_HEADERS) response.headers.delete(name);
    await this.#cache.put(`${this.#root}files/${asset.sha256}`, response);
    await this.dropPieces(asset);
  }

  /** Pieces let a download resume on the next visit. They are never served. */
  async getPiece(asset: Asset, from: number): Promise<Response | undefined> {
    return this.#cache.match(`${this.#pieces(asset)}?from=${from}`);
  }

  async putPiece(asset: Asset, from: number, bytes: BufferSource): Promise<void> {
    await this.#cache.put(`${this.#pieces(asset)}?from=${from}`, new Response(bytes));
  }

  async countPieces(asset: Asset): Promise<number> {
    return (await this.#cache.keys(this.#pieces(asset), { ignoreSearch: true })).length;
  }

  async dropPieces(asset: Asset): Promise<void> {
    await this.#cache.delete(this.#pieces(asset), { ignoreSearch: true });
  }

  /** The version that the service worker serves. */
  async accepted(): Promise<Release | undefined> {
    const response = await this.#cache.match(`${this.#root}release`);
    return response?.json() as Promise<Release> | undefined;
  }

  /** This one write switches every file at once. */
  async accept(release: Release): Promise<void> {
    await this.#cache.put(`${this.#root}release`, Response.json(release));
  }

  async keepOnly(assets: Asset[]): Promise<void> {
    const wanted = new Set(['release', ...assets.map((asset) => asset.sha256)]);
    for (const key of await this.#cache.keys()) {
      const name = new URL(key.url).pathname.split('/').at(-1) ?? '';
      if (!wanted.has(name)) await this.#cache.delete(key);
    }
  }

  #pieces({ sha256 }: Asset): string {
    return `${this.#root}pieces/${sha256}`;
  }
}

function cacheName(folder: string): string {
  return `kerascreen:${folder}`;
}
