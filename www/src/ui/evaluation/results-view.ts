import { html, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import { until } from 'lit/directives/until.js';

import type { Card } from '../../../generated/core.js';
import type { Details, Mistake } from '../../../generated/learn.js';
import type { Screener } from '../../api/screener.ts';
import { Refusal } from '../../refusal.ts';
import { cardFigures, cardSection } from '../card-view.ts';
import { define } from '../define.ts';
import { refusalNotice } from '../notice.ts';
import { Part } from '../part.ts';
import { saveFile } from '../save-file.ts';
import { translationNote } from '../wording.ts';
import css from './evaluation.css?inline';

const MISTAKES_AT_A_TIME = 12;
const THUMBNAIL_SIDE = 320;

/** What a fit, a test or a comparison found. A comparison has only a card. */
export class ResultsView extends Part {
  static override sheets = [css];

  @property({ attribute: false }) screener!: Promise<Screener>;
  @property({ attribute: false }) results!: { card: Card } & Partial<Details>;
  /** The files that went in, for pictures of the mistakes. */
  @property({ attribute: false }) files: readonly { path: string; file: Blob }[] = [];

  @state() private shown = MISTAKES_AT_A_TIME;
  @state() private withNames = false;
  @state() private failure: Refusal | undefined;
  /** Each mistake's picture, as an object URL. */
  readonly #thumbnails = new Map<string, Promise<string | undefined>>();

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#dropThumbnails();
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (!changed.has('results')) return;
    this.#dropThumbnails();
    this.shown = MISTAKES_AT_A_TIME;
    this.withNames = false;
  }

  protected override render(): TemplateResult {
    const { text, screener } = this;
    const { card, map, mistakes } = this.results;
    return html`
      <p class="lead">${text.say(card.summary)}</p>
      ${this.#exports()} ${this.failure && refusalNotice(text, this.failure)}
      ${translationNote(text.card.inEnglish)}
      ${card.sections.map((it) => cardSection(text, screener, it))}
      ${
        map
          ? html`<h3>${text.evaluation.map}</h3>
              <p class="small">${text.evaluation.screenOnly}</p>
              ${cardFigures(text, screener, [map], { canSave: false })}`
          : nothing
      }
      ${mistakes?.length ? this.#mistakes(mistakes) : nothing}
    `;
  }

  #exports(): TemplateResult {
    const words = this.text.evaluation;
    const { predictions } = this.results;
    const savePredictions = (): void => {
      const csv = predictions?.[this.withNames ? 'named' : 'anonymous'] ?? '';
      saveFile(new Blob([csv], { type: 'text/csv' }), 'predictions.csv');
    };
    const tick = (event: Event): void => {
      this.withNames = (event.target as HTMLInputElement).checked;
    };
    return html`
      <div class="actions">
        <button type="button" @click=${this.#saveCard}>${words.saveCard}</button>
        ${
          predictions &&
          html`<button type="button" @click=${savePredictions}>${words.savePredictions}</button>
            <label>
              <input type="checkbox" .checked=${this.withNames} @change=${tick} />
              ${words.withNames}
            </label>`
        }
      </div>
    `;
  }

  #mistakes(mistakes: Mistake[]): TemplateResult {
    const { text } = this;
    const words = text.evaluation;
    const mistake = ({ name, label, answer, probability }: Mistake): TemplateResult => html`
      <li>
        ${until(this.#thumbnail(name).then((url) => url && html`<img src=${url} alt="" />`))}
        <strong>${words.labelled(text.cause.className(label))}</strong>
        <span>${words.called(text.cause.className(answer), probability)}</span>
        <span class="small">${name}</span>
      </li>
    `;
    const showMore = (): void => {
      this.shown += MISTAKES_AT_A_TIME;
    };
    return html`
      <h3>${words.mistakes(mistakes.length)}</h3>
      <p class="small">${words.mistakesHint} ${words.screenOnly}</p>
      <ul class="mistakes">
        ${mistakes.slice(0, this.shown).map(mistake)}
      </ul>
      <div class="actions" ?hidden=${this.shown >= mistakes.length}>
        <button type="button" @click=${showMore}>${words.more}</button>
      </div>
    `;
  }

  #thumbnail(path: string): Promise<string | undefined> {
    const draw = async (): Promise<string | undefined> => {
      const file = this.files.find((it) => it.path === path)?.file;
      if (!file) return undefined;
      const { image } = await (await this.screener).previewPhoto(file, { maxSide: THUMBNAIL_SIDE });
      return URL.createObjectURL(image);
    };
    // A file that has since been moved is still listed by name.
    const url = this.#thumbnails.get(path) ?? draw().catch(() => undefined);
    this.#thumbnails.set(path, url);
    return url;
  }

  #dropThumbnails(): void {
    for (const url of this.#thumbnails.values())
      void url.then((it) => it && URL.revokeObjectURL(it));
    this.#thumbnails.clear();
  }

  async #saveCard(): Promise<void> {
    this.failure = undefined;
    try {
      const markdown = await (await this.screener).cardToMarkdown(this.results.card);
      saveFile(new Blob([markdown], { type: 'text/markdown' }), 'results.md');
    } catch (error) {
      this.failure = Refusal.from(error);
    }
  }
}

define({ 'kera-screen-results': ResultsView });
