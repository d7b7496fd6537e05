/** What a lesson found in the files, and the mapping from their labels to classes. */

import { html, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import { live } from 'lit/directives/live.js';

import type { LabelCount, Review } from '../../../generated/learn.js';
import type { TeachFile } from '../../teach-protocol.ts';
import { icon } from '../icons.ts';
import { Part } from '../part.ts';

/** A folder for each patient makes a label of each, and thousands of selects would freeze the page. */
const LABELS_AT_A_TIME = 40;
const PATHS_IN_A_ROW = 6;

export class LessonReview extends Part {
  @property({ attribute: false }) review!: Review;
  @property({ attribute: false }) files: readonly TeachFile[] = [];
  @property({ attribute: false }) isLocked = false;
  @property({ attribute: false }) onMap: (label: string, name: string | null) => void = () =>
    undefined;
  @state() private labelsShown = LABELS_AT_A_TIME;

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (changed.has('files')) this.labelsShown = LABELS_AT_A_TIME;
  }

  protected override render(): TemplateResult {
    const { review } = this;
    const words = this.text.teach.review;
    const { layout, patientSource, photosWithoutPatient, unread } = review;
    return html`
      <p>${words.layouts[layout]} ${words.patientSources[patientSource]}</p>
      ${
        photosWithoutPatient > 0
          ? html`<p class="badge caution">
              ${icon('alert')} ${words.inflated(photosWithoutPatient)}
            </p>`
          : nothing
      }
      <div class="review-tables">${this.#mapping()} ${this.#counts()}</div>
      <div class="review-lists">${this.#lists()}</div>
      ${unread > 0 ? html`<p class="small">${words.unread}</p>` : this.#allClear()}
    `;
  }

  #mapping(): TemplateResult {
    const words = this.text.teach.review;
    const { labels } = this.review;
    const left = labels.length - this.labelsShown;
    return html`
      <div>
        <table class="mapping">
          <caption>
            ${words.mapping}
          </caption>
          <thead>
            <tr>
              <th scope="col">${words.label}</th>
              <th scope="col">${words.photos}</th>
              <th scope="col">${words.class}</th>
            </tr>
          </thead>
          <tbody>
            ${labels.slice(0, this.labelsShown).map((label) => this.#label(label))}
          </tbody>
        </table>
        ${
          left > 0
            ? html`<button type="button" @click=${() => (this.labelsShown += LABELS_AT_A_TIME)}>
                ${this.text.teach.showMore(left)}
              </button>`
            : nothing
        }
      </div>
    `;
  }

  #label({ label, photos, class: chosen, note }: LabelCount): TemplateResult {
    const { text } = this;
    const words = text.teach.review;
    const shown = label || words.noLabel;
    const change = (event: Event): void =>
      this.onMap(label, (event.target as HTMLSelectElement).value || null);
    const option = (name: string | null): TemplateResult =>
      html`<option value=${name ?? ''} .selected=${live(name === chosen)}>
        ${name ? text.cause.className(name) : words.leaveOut}
      </option>`;
    return html`
      <tr>
        <th scope="row">
          ${shown}
          ${note && !chosen ? html`<span class="small">${words.notes[note]}</span>` : nothing}
        </th>
        <td>${text.teach.number(photos)}</td>
        <td>
          <select aria-label=${words.classOf(shown)} ?disabled=${this.isLocked} @change=${change}>
            ${[...this.review.classes, null].map(option)}
          </select>
        </td>
      </tr>
    `;
  }

  #counts(): TemplateResult {
    const { text } = this;
    const words = text.teach.review;
    return html`
      <table class="counts">
        <caption>
          ${words.counts}
        </caption>
        <thead>
          <tr>
            <th scope="col">${words.class}</th>
            <th scope="col">${words.photos}</th>
            <th scope="col">${words.patients}</th>
          </tr>
        </thead>
        <tbody>
          ${this.review.counts.map(
            ({ class: name, photos, patients }) =>
              html`<tr>
                <th scope="row">${text.cause.className(name)}</th>
                <td>${text.teach.number(photos)}</td>
                <td>${text.teach.number(patients)}</td>
              </tr>`,
          )}
        </tbody>
      </table>
    `;
  }

  #lists(): TemplateResult[] {
    const { review, files } = this;
    const words = this.text.teach.review;
    const paths = (indices: number[]): TemplateResult => html`
      ${indices.slice(0, PATHS_IN_A_ROW).map((index) => html`<code>${files[index]?.path}</code>`)}
      ${indices.length > PATHS_IN_A_ROW ? words.andMore(indices.length - PATHS_IN_A_ROW) : nothing}
    `;
    const list = <Item>(
      name: keyof typeof words.lists,
      items: Item[],
      row: (item: Item) => unknown,
    ): TemplateResult => {
      const { summary, explanation } = words.lists[name];
      return html`<kera-screen-long-list
        data-list=${name}
        .summary=${summary(items.length)}
        .explanation=${explanation}
        .items=${items}
        .row=${row}
      ></kera-screen-long-list>`;
    };
    return [
      list('conflicts', review.conflicts, paths),
      list(
        'refused',
        review.refused,
        ({ file, message }) => html`${paths([file])} ${this.text.say(message)}`,
      ),
      list('duplicates', review.duplicates, paths),
      list('nearDuplicates', review.nearDuplicates, paths),
      list('missing', review.missing, (message) => this.text.say(message)),
      list(
        'skipped',
        review.skipped,
        ({ file, reason }) => html`${paths([file])} ${this.text.say(reason)}`,
      ),
      list(
        'patients',
        review.patients,
        (it) => html`<strong>${it.name}</strong> ${paths(it.files)}`,
      ),
      list('sites', review.sites, ({ name, photos }) => words.site(name, photos)),
    ];
  }

  #allClear(): TemplateResult | typeof nothing {
    const { conflicts, refused, duplicates, nearDuplicates } = this.review;
    if ([conflicts, refused, duplicates, nearDuplicates].some((it) => it.length > 0))
      return nothing;
    return html`<p class="small">${this.text.teach.review.allClear}</p>`;
  }
}
