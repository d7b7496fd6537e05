/** The calls on the collection of packs. */

import type {
  Card,
  Drawn,
  Figure,
  FollowUpCause,
  PackInfo,
  PackRole,
  Refusal,
} from '../generated/core.js';
import type { PhotoResult } from './protocol.ts';
import type { FollowUpInput } from './work-up-protocol.ts';

export const TASKS = ['lesion', 'cause', 'follow-up', 'signs', 'keratoconus'] as const;
export type Task = (typeof TASKS)[number];

export const PACK_ROLES = [...TASKS, 'keratoconus-extended'] as const satisfies PackRole[];

export function taskOf(role: PackRole): Task {
  return role === 'keratoconus-extended' ? 'keratoconus' : role;
}

/** Packs that a site or a page supplies: each an address, or the file itself. */
export type NamedPacks = Partial<Record<PackRole, string | Blob>>;

export interface ListedPack {
  /** What its findings give as `evidence.pack`. */
  id: string;
  role: PackRole;
  title: string;
  /** `site` is named in the site's config file, and `page` by this screener's `packs` option. */
  origin: 'built-in' | 'installed' | 'site' | 'page';
  inUse: boolean;
  /** Missing for a published rule, which has no file, and where there is a `problem`. */
  info?: PackInfo;
  /** Why it does not open. */
  problem?: Refusal;
  /** In milliseconds since 1970. */
  installedAt?: number;
}

export interface PackList {
  packs: ListedPack[];
  /** Why the installed packs, or the site's, could not be listed. */
  problems: Refusal[];
}

export interface PackCalls {
  installPack(file: Blob): PackInfo;
  listPacks(): PackList;
  packInUse(role: PackRole): PackInfo | null;
  choosePack(role: PackRole, id: string | null): undefined;
  exportPack(id: string): Blob;
  /** Gives the pack's role if it was the chosen one. */
  removePack(id: string): PackRole | undefined;
  card(id: string): Card;
  cardToMarkdown(card: Card): string;
  drawFigure(figure: Figure): Drawn;
}

export interface CauseExample {
  /** The class that the eye was drawn to show. */
  drawnAs: string;
  photo: Blob;
  result: PhotoResult;
}

export interface FollowUpExample extends FollowUpInput {
  cause: FollowUpCause | null;
}

export interface ExampleCalls {
  causeExample(): CauseExample[];
  followUpExample(): FollowUpExample;
}
