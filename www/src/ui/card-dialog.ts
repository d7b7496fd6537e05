import { html, type TemplateResult } from 'lit';
import { query, state } from 'lit/decorators.js';

import type { Card } from '../../generated/core.js';
import type { Screener } from '../api/screener.ts';
import { Refusal } from '../refusal.ts';
import { cardSection } from './card-view.ts';
import { dialog } from './dialog.ts';
import { Part } from './part.ts';
import { translationNote } from './wording.ts';

/** Shows any pack's card. */
export class CardDialog extends Part {
  @state() private card: Card | Refusal | undefined;
  @query('dialog') private dialog!: HTMLDialogElement;

  #screener!: Promise<Screener>;

  async show(screener: Promise<Screener>, pack: string): Promise<void> {
    this.#screener = screener;
    this.card = undefined;
    this.dialog.showModal();
    this.card = await screener
      .then((it) => it.card(pack))
      .catch((error: unknown) => Refusal.from(error));
  }

  protected override render(): TemplateResult {
    const { text } = this;
    const { card } = this;
    if (!card) return dialog(text, text.card.title, html`<p>${text.loading}</p>`);
    if (card instanceof Refusal)
      return dialog(text, text.card.title, html`<p role="alert">${text.say(card.message)}</p>`);
    return dialog(
      text,
      card.title,
      html`${translationNote(text.card.inEnglish)}
        <p class="lead" lang="en">${card.summary}</p>
        ${card.sections.map((it) => cardSection(text, this.#screener, it))}`,
    );
  }
}
