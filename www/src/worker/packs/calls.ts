/** The calls that list and change the collection of packs. */

import type { PackRole, Refusal as Problem } from '../../../generated/core.js';
import { type ListedPack, PACK_ROLES, type PackCalls } from '../../packs-protocol.ts';
import { Refusal } from '../../refusal.ts';
import type { Handlers, Host } from '../host.ts';
import { SIGNS_RULE, type Source, type Sources } from './library.ts';

export function packCalls({ packs, modules }: Host): Handlers<keyof PackCalls> {
  const { store } = packs;

  async function ruleEntry(): Promise<ListedPack> {
    const title = (await modules.core()).ruleCard(SIGNS_RULE)?.title ?? SIGNS_RULE;
    const inUse = await packs.sourceInUse('signs').then(
      (source) => !source,
      () => false,
    );
    return { id: SIGNS_RULE, role: 'signs', title, origin: 'built-in', inUse };
  }

  async function entry(role: PackRole, source: Source, title = source.key): Promise<ListedPack> {
    const { origin, key } = source;
    // Whatever keeps the site's packs from being known is among the list's own problems.
    const used = await packs.sourceInUse(role).catch(() => undefined);
    const listed = {
      id: key,
      role,
      title,
      origin,
      inUse: used?.origin === origin && used.key === key,
    };
    try {
      const info = (await source.open()).info();
      return { ...listed, id: info.evidence.pack, title: info.title, info };
    } catch (error) {
      return { ...listed, problem: problemOf(error) };
    }
  }

  const entries = (sources: Sources): Promise<ListedPack>[] =>
    PACK_ROLES.flatMap((role) => (sources[role] ? entry(role, sources[role]) : []));

  return {
    async installPack(signal, file) {
      const pack = await packs.open(file);
      const info = pack.info();
      pack.free();
      const { role, title, evidence } = info;
      const bytes = await file.arrayBuffer();
      signal.throwIfAborted();
      await store.add({ id: evidence.pack, role, title, installedAt: Date.now() }, bytes);
      return info;
    },

    async listPacks() {
      const problems: Problem[] = [];
      const orElse = <T>(listing: Promise<T>, empty: T): Promise<T> =>
        listing.catch((error: unknown) => {
          problems.push(problemOf(error));
          return empty;
        });
      const [installed, site] = await Promise.all([
        orElse(store.all(), []),
        orElse(packs.site(), {}),
      ]);
      const all = await Promise.all([
        ...entries(packs.page),
        ...installed.map(async ({ id, role, title, installedAt }) => ({
          ...(await entry(role, packs.installed(id), title)),
          installedAt,
        })),
        ...entries(site),
        ...entries(packs.builtIn),
        ruleEntry(),
      ]);
      return { packs: all, problems };
    },

    packInUse: async (_signal, role) => (await packs.inUse(role))?.info() ?? null,

    async choosePack(_signal, role, id) {
      let choice = id;
      if (id !== null && !(id === SIGNS_RULE && role === 'signs')) {
        const source = await packs.find(id);
        if ((await source.open()).info().role !== role)
          throw new Refusal('bad-input', `"${id}" is not a ${role} pack. Choose one that is.`);
        // A page's own pack, or a demonstration, is not there for other screeners to follow.
        if (source.origin !== 'site' && source.key !== id)
          throw new Refusal('bad-input', `"${id}" is not installed, so it cannot be chosen.`);
        // With no choice stored, the user follows the site when it changes its default.
        if (source.origin === 'site') choice = null;
      }
      await store.choose(role, choice);
      return undefined;
    },

    exportPack: async (_signal, id) => (await packs.find(id)).file(),

    async removePack(_signal, id) {
      const installed = (await store.all()).find((pack) => pack.id === id);
      if (!installed) throw new Refusal('bad-input', `No pack named "${id}" is installed.`);
      return store.remove(installed);
    },

    card: async (_signal, id) =>
      (await modules.core()).ruleCard(id) ?? (await packs.get(id)).card(),

    cardToMarkdown: async (_signal, card) => (await modules.core()).cardToMarkdown(card),
    drawFigure: async (_signal, figure) => (await modules.core()).drawFigure(figure),
  };
}

/** An `Error` would lose its code on the way to the page. */
function problemOf(error: unknown): Problem {
  const { code, message } = Refusal.from(error);
  return { code, message };
}
