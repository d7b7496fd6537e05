import { html, nothing, type TemplateResult } from 'lit';

import { define } from './define.ts';
import { icon } from './icons.ts';
import type { Messages } from './messages/index.ts';
import type { Page } from './page.ts';
import type { Session } from './session.ts';
import type { Workspace } from './workspace.ts';

/** In the order of their tabs. */
export const PAGES = [
  'home',
  'photo',
  'work-up',
  'follow-up',
  'keratoconus',
  'report',
  'models',
  'teach',
] as const;

export type PageName = (typeof PAGES)[number];

/** The pages that a `modules` attribute names. Where it names none, all of them. */
export function pagesOf(modules: string | null): readonly [PageName, ...PageName[]] {
  const names = modules?.split(/[\s,]+/) ?? [];
  const [first, ...rest] = PAGES.filter((name) => names.includes(name));
  return first ? [first, ...rest] : PAGES;
}

/** The pages that are fetched when first opened, each as `<kera-screen-NAME>`. */
const LAZY_PAGES: Partial<Record<PageName, () => Promise<{ default: typeof Page }>>> = {
  report: () => import('./report/report-page.ts'),
  models: () => import('./models/models-page.ts'),
  teach: () => import('./teach/teach-page.ts'),
};

export function tabs(
  text: Messages,
  names: readonly PageName[],
  current: PageName,
  onChoose: (page: PageName) => void,
): TemplateResult {
  const tab = (name: PageName): TemplateResult => html`
    <button
      type="button"
      data-page=${name}
      aria-current=${name === current ? 'page' : nothing}
      @click=${() => onChoose(name)}
    >
      ${text.pages[name]}
    </button>
  `;
  return html`<nav class="tabs" aria-label=${text.navigation} ?hidden=${names.length < 2}>
    ${names.map(tab)}
  </nav>`;
}

/** The pages that have been fetched. They stay in the element, and so keep their work. */
export class LazyPages {
  readonly #pages = new Map<PageName, Page | 'loading' | 'failed'>();
  readonly #onChange: () => void;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  render(text: Messages, current: PageName, session: Session, workspace: Workspace): unknown[] {
    if (!this.#pages.has(current)) void this.#load(current);
    return [...this.#pages].map(([name, page]) => {
      const hidden = name !== current;
      if (typeof page === 'object') return Object.assign(page, { hidden, session, workspace });
      if (hidden) return nothing;
      if (page === 'loading') return html`<p class="small" aria-busy="true">${text.loading}</p>`;
      return html`
        <div class="notice" role="alert">
          ${icon('alert')}
          <p>${text.pageFailed}</p>
          <button type="button" @click=${() => this.#load(name)}>${text.retry}</button>
        </div>
      `;
    });
  }

  clear(): void {
    this.#pages.clear();
  }

  async #load(name: PageName): Promise<void> {
    const load = LAZY_PAGES[name];
    if (!load) return;
    this.#pages.set(name, 'loading');
    try {
      const tag = `kera-screen-${name}`;
      define({ [tag]: (await load()).default });
      // Not what was just loaded, in case another copy of the module defined the name first.
      this.#pages.set(name, new (customElements.get(tag) as typeof Page)());
    } catch {
      this.#pages.set(name, 'failed');
    }
    this.#onChange();
  }
}
