import { html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';

import { ENGLISH, type Language, languageFor, LANGUAGES, type Messages } from './messages/index.ts';

/** One element's language. It raises `change` when new messages arrive, or fail to. */
export class Wording extends EventTarget {
  language: Language = ENGLISH;
  text: Messages = ENGLISH.messages;
  hasFailed = false;
  #wanted: Language = ENGLISH;

  /** Without a tag, the browser's languages decide. The present messages stay until the new ones come. */
  async choose(tag: string): Promise<void> {
    const language = (this.#wanted = languageFor(tag ? [tag] : navigator.languages));
    const loaded = await language.load().catch(() => undefined);
    if (language !== this.#wanted) return;
    this.hasFailed = !loaded;
    if (loaded) [this.language, this.text] = [language, loaded.default];
    this.dispatchEvent(new Event('change'));
  }
}

export function languageControl(
  { language, text }: Wording,
  onChoose: (tag: string) => void,
): TemplateResult | typeof nothing {
  if (LANGUAGES.length < 2) return nothing;
  const option = ({ tag, name }: Language): TemplateResult =>
    html`<option value=${tag} lang=${tag} .selected=${live(tag === language.tag)}>${name}</option>`;
  return html`
    <select
      class="language"
      aria-label=${text.language}
      @change=${(event: Event) => onChoose((event.target as HTMLSelectElement).value)}
    >
      ${LANGUAGES.map(option)}
    </select>
  `;
}
