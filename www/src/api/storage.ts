/** Settings that outlast the page. Never patient data. */

import { storageName } from '../site.ts';

/** Before each copy of the site had names of its own, all of an origin's copies used these. */
const unscoped = (key: string): string => `kerascreen:${key}`;

/** Null when nothing is stored, or storage is blocked. */
export function readSetting(key: string): string | null {
  try {
    return localStorage.getItem(storageName(key)) ?? localStorage.getItem(unscoped(key));
  } catch {
    return null;
  }
}

/** Null removes the setting. Returns whether the browser allowed it. */
export function writeSetting(key: string, value: string | null): boolean {
  try {
    if (value !== null) localStorage.setItem(storageName(key), value);
    else for (const name of [storageName(key), unscoped(key)]) localStorage.removeItem(name);
    return true;
  } catch {
    return false;
  }
}
