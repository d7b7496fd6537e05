import extended from '../../../../models/keratoconus/keratoconus-extended.kspack?asset';
import keratoconus from '../../../../models/keratoconus/keratoconus.kspack?asset';
import lesion from '../../../../models/lesion/lesion.kspack?asset';
import type { Pack, PackRole } from '../../../generated/core.js';
import { type ListedPack, type NamedPacks, PACK_ROLES } from '../../packs-protocol.ts';
import { Refusal } from '../../refusal.ts';
import type { Asset, Downloads } from '../download.ts';
import { readFile } from '../host.ts';
import type { Modules } from '../modules.ts';
import { once } from '../tasks.ts';
import { fileOf, sitePacks } from './named.ts';
import { PackStore } from './store.ts';

/** Each has its role for its id. */
const BUILT_IN = { lesion, keratoconus, 'keratoconus-extended': extended };
type BuiltInRole = keyof typeof BUILT_IN;

/** The published score is built in too, as a rule with no file. */
export const SIGNS_RULE = 'fungal-signs';

/** A pack that may not have been fetched or opened yet. */
export interface Source {
  origin: ListedPack['origin'];
  /** Its id, or its address where the id is known only from the file. */
  key: string;
  file(): Promise<Blob>;
  open(): Promise<Pack>;
}

/** Every pack within reach, and which one does each job. */
export class Packs {
  readonly store = new PackStore();
  readonly builtIn: Record<BuiltInRole, Source> & Sources;
  readonly page: Sources;
  readonly site = once(async () => this.#named('site', await sitePacks()));
  readonly #downloads: Downloads;
  readonly #modules: Modules;
  /** The installed pack that was last used for each role. The others are not kept in memory. */
  readonly #installed = new Map<PackRole, Source>();
  /** Those that an example has opened, whose cards may be asked for. */
  readonly #demonstrations = new Map<Asset, Source>();

  constructor(downloads: Downloads, modules: Modules, pagePacks: NamedPacks) {
    this.#modules = modules;
    this.#downloads = downloads;
    const builtIn = (role: BuiltInRole): Source => this.#shipped(role, BUILT_IN[role]);
    this.builtIn = {
      lesion: builtIn('lesion'),
      keratoconus: builtIn('keratoconus'),
      'keratoconus-extended': builtIn('keratoconus-extended'),
    };
    this.page = this.#named('page', pagePacks);
  }

  /** Rejects if that pack does not open: another model never answers in its place. */
  inUse(role: BuiltInRole): Promise<Pack>;
  inUse(role: PackRole): Promise<Pack | undefined>;
  async inUse(role: PackRole): Promise<Pack | undefined> {
    const source = await this.sourceInUse(role);
    try {
      return await source?.open();
    } catch (error) {
      const { code, message } = Refusal.from(error);
      if (code !== 'bad-pack' || source?.origin === 'built-in') throw error;
      throw new Refusal(
        code,
        `The ${role} pack in use does not open. ${message} The Models page lists the others.`,
      );
    }
  }

  /** Storage is asked every time, so that no finding comes from a pack that a tab has replaced. */
  async sourceInUse(role: PackRole): Promise<Source | undefined> {
    if (this.page[role]) return this.page[role];
    const id = await this.store.choice(role);
    if (id === undefined) return (await this.site())[role] ?? this.builtIn[role];
    if (id === SIGNS_RULE || id === role) return this.builtIn[role];
    const source = this.installed(id);
    this.#installed.set(role, source);
    return source;
  }

  installed(id: string): Source {
    const kept = [...this.#installed.values()].find(({ key }) => key === id);
    const file = async (): Promise<Blob> => {
      const stored = await this.store.file(id);
      if (!stored) throw new Refusal('bad-pack', 'Its file is gone. Install it again.');
      return stored;
    };
    return kept ?? { origin: 'installed', key: id, file, open: once(() => this.open(file())) };
  }

  demonstration(asset: Asset): Promise<Pack> {
    const source = this.#demonstrations.get(asset) ?? this.#shipped(asset.url, asset);
    this.#demonstrations.set(asset, source);
    return source.open();
  }

  /** Any pack, by what its findings give as `evidence.pack`. */
  async get(id: string): Promise<Pack> {
    return (await this.find(id)).open();
  }

  async find(id: string): Promise<Source> {
    const builtIn = Object.values(this.builtIn).find(({ key }) => key === id);
    if (builtIn) return builtIn;
    const stored = await this.store.all().catch(() => []);
    if (stored.some((pack) => pack.id === id)) return this.installed(id);
    const site = await this.site().catch(() => ({}));
    const named = [this.page, site].flatMap((sources: Sources) => Object.values(sources));
    for (const source of [...this.#demonstrations.values(), ...named]) {
      // One that does not open has given no finding, and so is not the one meant.
      if ((await source.open().catch(() => undefined))?.name === id) return source;
    }
    throw new Refusal('bad-input', `No pack named "${id}" is installed.`);
  }

  /** Opens a pack that is not built in, for use on patients. */
  async open(pending: Blob | Promise<Blob>): Promise<Pack> {
    const [{ Pack }, file] = await Promise.all([this.#modules.core(), pending]);
    Pack.checkFileSize(file.size);
    return Pack.added(await readFile(file), await this.builtIn.lesion.open());
  }

  #shipped(key: string, asset: Asset): Source {
    const bytes = once(() => this.#downloads.fetch(asset));
    const open = once(async () => {
      const [core, content] = await Promise.all([this.#modules.core(), bytes()]);
      return new core.Pack(content);
    });
    return { origin: 'built-in', key, open, file: async () => new Blob([await bytes()]) };
  }

  #named(origin: 'site' | 'page', named: NamedPacks): Sources {
    const sources: Sources = {};
    for (const role of PACK_ROLES) {
      const given = named[role];
      if (!given) continue;
      const file = (): Promise<Blob> => fileOf(given);
      const open = once(async () => {
        const pack = await this.open(file());
        const actual = pack.info().role;
        if (actual === role) return pack;
        throw new Refusal(
          'bad-pack',
          `This ${origin} names a ${actual} pack for the task ${role}. Ask whoever runs it to correct that.`,
        );
      });
      const key = typeof given === 'string' ? given : `${origin}:${role}`;
      sources[role] = { origin, key, file, open };
    }
    return sources;
  }
}

export type Sources = Partial<Record<PackRole, Source>>;
