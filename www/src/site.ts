/** Where this copy of KeraScreen is. Its scripts lie side by side, so any of them can tell. */
export const SITE_FOLDER = import.meta.url.replace(/[^/]*$/, '');

/**
 * A name in the browser's storage that no other copy on this origin uses. A copy on another origin
 * is known by that origin alone, so that it keeps what it stored when its folder changes version.
 */
export function storageName(name: string): string {
  const { origin, pathname } = new URL(SITE_FOLDER);
  return `kerascreen:${origin === location.origin ? pathname : origin}:${name}`;
}
