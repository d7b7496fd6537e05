import type { Card, Drawn, Figure, PackInfo, PackRole } from '../../generated/core.js';
import {
  type CauseExample,
  type FollowUpExample,
  type NamedPacks,
  PACK_ROLES,
  type PackList,
} from '../packs-protocol.ts';
import { Refusal } from '../refusal.ts';
import { storageName } from '../site.ts';
import { checkBlob, checkObject } from './arguments.ts';
import type { Bridge, CallOptions } from './bridge.ts';
import { CorvisScreener } from './corvis.ts';

const CHANNEL = storageName('packs');

/** `role` is given where the pack in use for it may have changed, and not only the list. */
export type PacksListener = (role: PackRole | undefined) => void;

/** The part of a screener that keeps the packs. All screeners of one copy of the site share them. */
export class PackScreener extends CorvisScreener {
  readonly #bridge: Bridge;
  readonly #onPacks: PacksListener | undefined;
  readonly #others = new BroadcastChannel(CHANNEL);

  constructor(bridge: Bridge, onPacks: PacksListener | undefined) {
    super(bridge);
    this.#bridge = bridge;
    this.#onPacks = onPacks;
    if (onPacks) {
      this.#others.onmessage = ({ data }: MessageEvent<{ role?: PackRole }>) => onPacks(data.role);
    }
  }

  /** Stores a pack, and makes it the one in use for its task. */
  async installPack(pack: Blob, options?: CallOptions): Promise<void> {
    this.#announce((await this.#bridge.call('installPack', [checkBlob(pack)], options)).role);
  }

  async listPacks(options?: CallOptions): Promise<PackList> {
    return this.#bridge.call('listPacks', [], options);
  }

  /** Null where the task has no pack, or uses a published rule. */
  async packInUse(role: PackRole, options?: CallOptions): Promise<PackInfo | null> {
    return this.#bridge.call('packInUse', [checkRole(role)], options);
  }

  /** Puts a listed pack in use. Null goes back to the site's default, or else the built-in one. */
  async choosePack(role: PackRole, id: string | null): Promise<void> {
    await this.#bridge.call('choosePack', [checkRole(role), id]);
    this.#announce(role);
  }

  /** The file as it was installed. */
  async exportPack(id: string, options?: CallOptions): Promise<Blob> {
    return this.#bridge.call('exportPack', [id], options);
  }

  async removePack(id: string): Promise<void> {
    this.#announce(await this.#bridge.call('removePack', [id]));
  }

  /** The card of the pack that a finding's `evidence` names. */
  async card(pack: string, options?: CallOptions): Promise<Card> {
    return this.#bridge.call('card', [pack], options);
  }

  /** Its text and tables, without the curves. */
  async cardToMarkdown(card: Card, options?: CallOptions): Promise<string> {
    return this.#bridge.call('cardToMarkdown', [card], options);
  }

  /** One of a card's figures as an SVG document. */
  async drawFigure(figure: Figure, options?: CallOptions): Promise<Drawn> {
    return this.#bridge.call('drawFigure', [figure], options);
  }

  /** Drawn eyes of each cause, as a demonstration pack reads them. */
  async causeExample(options?: CallOptions): Promise<CauseExample[]> {
    return this.#bridge.call('causeExample', [], options);
  }

  /** Two drawn visits, as a demonstration pack reads them. */
  async followUpExample(options?: CallOptions): Promise<FollowUpExample> {
    return this.#bridge.call('followUpExample', [], options);
  }

  /** Ends the worker and frees all of its memory. Calls in flight reject. */
  destroy(): void {
    this.#others.close();
    this.#bridge.destroy();
  }

  #announce(role: PackRole | undefined): void {
    this.#others.postMessage({ role });
    this.#onPacks?.(role);
  }
}

/** Reads the element's `packs` attribute, as in `cause=a.kspack lesion=b.kspack`. */
export function parsePacks(attribute: string | undefined): NamedPacks {
  const entries = (attribute?.match(/\S+/g) ?? []).map((entry) => {
    const [role = '', ...address] = entry.split('=');
    return [role, address.join('=')] as const;
  });
  return Object.fromEntries(entries);
}

/** The worker has no page to resolve addresses against. */
export function resolvePacks(packs: NamedPacks): NamedPacks {
  const entries = Object.entries(checkObject(packs, 'packs')).map(([role, pack]) => {
    checkRole(role);
    if (pack === '') throw new Refusal('bad-input', `Give the address of the ${role} pack.`);
    const given = typeof pack === 'string' ? new URL(pack, document.baseURI).href : checkBlob(pack);
    return [role, given] as const;
  });
  return Object.fromEntries(entries);
}

function checkRole(role: string): PackRole {
  const known = PACK_ROLES.find((it) => it === role);
  if (known) return known;
  throw new Refusal('bad-input', `"${role}" is not a task. Use one of: ${PACK_ROLES.join(', ')}.`);
}
