/** The installed packs, in IndexedDB, which plain HTTP has too. */

import { type DBSchema, type IDBPDatabase, openDB } from 'idb';

import type { PackRole } from '../../../generated/core.js';
import { Refusal } from '../../refusal.ts';
import { storageName } from '../../site.ts';

const DATABASE = storageName('packs');
const VERSION = 1;

/** Enough to list a pack whose file no longer opens. */
export interface Installed {
  id: string;
  role: PackRole;
  title: string;
  installedAt: number;
}

interface Schema extends DBSchema {
  packs: { key: string; value: Installed };
  /** Bytes, because some browsers' private modes will not store a Blob. */
  files: { key: string; value: ArrayBuffer };
  choices: { key: PackRole; value: string };
}

type Database = IDBPDatabase<Schema>;

const ALL = ['packs', 'files', 'choices'] as const;

export class PackStore {
  #connection: Promise<Database> | undefined;

  /** The id that the user chose. Where storage is blocked, nothing was ever chosen. */
  async choice(role: PackRole): Promise<string | undefined> {
    const isOpen = await this.#open().then(Boolean, () => false);
    return isOpen ? this.#use((database) => database.get('choices', role)) : undefined;
  }

  choose(role: PackRole, id: string | null): Promise<unknown> {
    return this.#use<unknown>((database) =>
      id === null ? database.delete('choices', role) : database.put('choices', id, role),
    );
  }

  /** The newest first. */
  async all(): Promise<Installed[]> {
    const all = await this.#use((database) => database.getAll('packs'));
    return all.sort((one, other) => other.installedAt - one.installedAt);
  }

  async file(id: string): Promise<Blob | undefined> {
    const bytes = await this.#use((database) => database.get('files', id));
    return bytes && new Blob([bytes]);
  }

  /** Stores and chooses a pack, or changes nothing. */
  add(pack: Installed, bytes: ArrayBuffer): Promise<unknown> {
    return this.#use((database) => {
      const change = database.transaction(ALL, 'readwrite');
      return Promise.all([
        change.done,
        change.objectStore('files').put(bytes, pack.id),
        change.objectStore('packs').put(pack),
        change.objectStore('choices').put(pack.id, pack.role),
      ]);
    });
  }

  /** Gives the pack's role if it was the chosen one. */
  remove({ id, role }: Installed): Promise<PackRole | undefined> {
    return this.#use(async (database) => {
      const change = database.transaction(ALL, 'readwrite');
      const choices = change.objectStore('choices');
      const wasChosen = (await choices.get(role)) === id;
      await Promise.all([
        change.done,
        change.objectStore('files').delete(id),
        change.objectStore('packs').delete(id),
        wasChosen && choices.delete(role),
      ]);
      return wasChosen ? role : undefined;
    });
  }

  async #use<T>(work: (database: Database) => Promise<T>): Promise<T> {
    try {
      return await work(await this.#open());
    } catch (error) {
      throw unavailable(error);
    }
  }

  async #open(): Promise<Database> {
    const forget = (): void => (this.#connection = undefined);
    this.#connection ??= openDB<Schema>(DATABASE, VERSION, {
      upgrade(database) {
        database.createObjectStore('packs', { keyPath: 'id' });
        database.createObjectStore('files');
        database.createObjectStore('choices');
      },
      // A newer version in another tab, or clearing the site's data, must not wait for this one.
      blocking(_current, _blocked, event) {
        (event.target as IDBDatabase).close();
        forget();
      },
      terminated: forget,
    });
    this.#connection.catch(forget);
    return this.#connection;
  }
}

const ADVICE: Partial<Record<string, string>> = {
  QuotaExceededError:
    'This browser’s storage is full, so the packs are as they were. Remove a pack or free some space, and try again.',
  VersionError:
    'The installed packs were stored by a newer version of KeraScreen, and are not in use here. Update KeraScreen.',
};

function unavailable(error: unknown): Refusal {
  return new Refusal(
    'storage-unavailable',
    ADVICE[(error as Error).name] ??
      'This browser does not let the page store packs. Allow site data for it, or leave private browsing.',
  );
}
