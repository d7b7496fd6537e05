/** Counts the tabs and frames that show this copy of the site. A closed one's lock goes with it. */

import { hold } from '../download/turns.ts';
import { storageName } from '../site.ts';

export function registerWindow(): void {
  // Where there are no locks there is no offline copy, and so no update to hold back.
  hold(storageName('window'), { mode: 'shared' }).catch(() => undefined);
}

export async function countWindows(): Promise<number> {
  const { held = [] } = await navigator.locks.query();
  return held.filter(({ name }) => name === storageName('window')).length;
}
