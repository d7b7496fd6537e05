import type { Pack } from '../../../generated/core.js';
import { once } from '../tasks.ts';

/** Builds something from a pack once, and keeps it for as long as that pack is in use. */
export function perPack<T>(build: (pack: Pack) => Promise<T>): (pack: Pack) => Promise<T> {
  const built = new WeakMap<Pack, () => Promise<T>>();
  return (pack) => {
    const load = built.get(pack) ?? once(() => build(pack));
    built.set(pack, load);
    return load();
  };
}
