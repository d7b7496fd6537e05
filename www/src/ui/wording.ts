import { html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';

import { readSetting, writeSetting } from '../api/storage.ts';
import { ENGLISH, type Language, languageFor, LANGUAGES, type Messages } from './messages/index.ts';

/** It holds a BCP 47 tag. The version is in the name. */
const SETTING = 'language-1';

type Owner = HTMLElement & { fullPage: boolean };

/** One element's language. It raises `change` when new messages arrive, or fail to. */
export class Wording extends EventTarget {
  language: Language = ENGLISH;
  text: Messages = ENGLISH.messages;
  hasFailed = false;
  #wanted: Language = ENGLISH;

  constructor(private readonly owner: Owner) {
    super();
  }

  /** Follows the owner's `lang`. The present messages stay until the new ones come. */
  async update(): Promise<void> {
    const { owner } = this;
    const around = owner.fullPage ? readSetting(SETTING) : declaredAround(owner);
    const wanted = owner.lang ? [owner.lang] : [around ?? '', ...navigator.languages];
    const language = (this.#wanted = languageFor(wanted));
    const loaded = await language.load().catch(() => undefined);
    if (language !== this.#wanted) return;
    this.hasFailed = !loaded;
    if (loaded) [this.language, this.text] = [language, loaded.default];
    if (owner.fullPage) document.documentElement.lang = this.language.tag;
    this.dispatchEvent(new Event('change'));
  }

  /** The user's own choice. In a widget it lasts as long as the element, and the host rules again. */
  choose(tag: string): void {
    if (this.owner.fullPage) writeSetting(SETTING, tag);
    this.owner.lang = tag;
    // After a failed download the tag is unchanged, and choosing it again is a retry.
    void this.update();
  }
}

/** The language of the host's page at this element, through any shadow roots. */
function declaredAround(element: Element): string | null {
  const root = element.getRootNode();
  const declared = element.closest('[lang]:not([lang=""])')?.getAttribute('lang');
  return declared ?? (root instanceof ShadowRoot ? declaredAround(root.host) : null);
}

export function languageControl(wording: Wording): TemplateResult {
  const { language, text } = wording;
  const option = ({ tag, name }: Language): TemplateResult =>
    html`<option value=${tag} lang=${tag} .selected=${live(tag === language.tag)}>${name}</option>`;
  return html`
    <select
      class="language"
      aria-label=${text.language}
      @change=${(event: Event) => wording.choose((event.target as HTMLSelectElement).value)}
    >
      ${LANGUAGES.map(option)}
    </select>
  `;
}

/** A note that only a translation has, such as who made it. */
export function translationNote(note: string): TemplateResult | typeof nothing {
  return note ? html`<p class="translation">${note}</p>` : nothing;
}
