/** Everything that the page says, and the translation of what Rust says: see `catalogue.ts`. */

import english from './en/index.ts';

/** Each language has a folder whose `index.ts` exports these, key for key. */
export type Messages = typeof english;

export type Quantity = [name: string, unit: string, decimals: number];

export interface Language {
  /** Its BCP 47 tag. */
  tag: string;
  /** Its name, in itself. */
  name: string;
  load(): Promise<{ default: Messages }>;
}

export const ENGLISH = {
  tag: 'en',
  name: 'English',
  messages: english,
  load: () => Promise.resolve({ default: english }),
};

/** Every language but English loads with `import()`, and so only when it is chosen. */
export const LANGUAGES: readonly Language[] = [
  ENGLISH,
  { tag: 'zh-CN', name: '简体中文', load: () => import('./zh-CN/index.ts') },
];

/** The first of the wanted tags that there is a language for: `zh-Hans` finds `zh-CN`. */
export function languageFor(wanted: readonly string[]): Language {
  const primary = (tag: string): string | undefined => tag.toLowerCase().split(/[-_]/)[0];
  const found = wanted.flatMap((tag) => LANGUAGES.filter((it) => primary(it.tag) === primary(tag)));
  return found[0] ?? ENGLISH;
}
