import { html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';

import { TASKS } from '../../packs-protocol.ts';
import { isTableTask, type TeachFile } from '../../teach-protocol.ts';
import { define } from '../define.ts';
import '../evaluation/results-view.ts';
import { icon } from '../icons.ts';
import type { Messages } from '../messages/index.ts';
import { refusalNotice } from '../notice.ts';
import { Page } from '../page.ts';
import { saveFile } from '../save-file.ts';
import { card } from '../work-up/fields.ts';
import { LongList } from './long-list.ts';
import { LessonReview } from './review.ts';
import css from './teach.css?inline';
import { Teaching, type Work } from './teaching.ts';

define({ 'kera-screen-long-list': LongList, 'kera-screen-review': LessonReview });

/** From a folder or a table to a tested pack, a step at a time. */
export default class TeachPage extends Page {
  static override sheets = [css];

  readonly #teaching = new Teaching(() => this.requestUpdate());

  readonly #map = (label: string, name: string | null): void => {
    this.#teaching.choose({ mapping: { ...this.#teaching.choices.mapping, [label]: name } });
  };

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    // An element that is only being moved is connected again at once.
    queueMicrotask(() => this.isConnected || this.#teaching.clear());
  }

  protected override willUpdate(): void {
    const { screener, shelf } = this.session;
    const teaching = this.#teaching;
    teaching.use(screener);
    if (shelf.taskToTeach && teaching.files.length === 0) teaching.setTask(shelf.taskToTeach);
    shelf.taskToTeach = undefined;
    for (const files of shelf.filesToTeach.splice(0)) void this.#add(files);
    shelf.isTeaching = teaching.files.length > 0 && !teaching.result?.isInstalled;
  }

  protected override render(): TemplateResult {
    const words = this.text.teach;
    const { task, files, review, work } = this.#teaching;
    const canFit = isTableTask(task) ? files.length > 0 : review !== undefined;
    return html`
      <div class="case-heading">
        <div>
          <h2>${words.title}</h2>
          <p class="small">${words.scope}</p>
        </div>
        ${
          files.length > 0 || work
            ? html`<button type="button" @click=${this.#startAgain}>${words.startAgain}</button>`
            : nothing
        }
      </div>
      ${card('teach-task', words.steps.task, this.#tasks())}
      ${card('teach-files', words.steps.files, this.#files())}
      ${review && card('teach-review', words.steps.review, this.#review())}
      ${canFit ? card('teach-fit', words.steps.fit, this.#fit()) : nothing} ${this.#result()}
    `;
  }

  #tasks(): TemplateResult {
    const teaching = this.#teaching;
    // Another task would end the work, or throw away its pack.
    const isFixed =
      teaching.work === 'reading' || teaching.work === 'fitting' || Boolean(teaching.result);
    return html`
      <div class="task-choice" role="radiogroup" aria-labelledby="title-teach-task">
        ${TASKS.map((task) => {
          const { name, purpose } = this.text.models.tasks[task];
          return html`<label>
            <input
              type="radio"
              name="task"
              .checked=${live(task === teaching.task)}
              ?disabled=${isFixed && task !== teaching.task}
              @change=${() => teaching.setTask(task)}
            />
            <strong>${name}</strong> <span class="small">${purpose}</span>
          </label>`;
        })}
      </div>
    `;
  }

  #files(): TemplateResult {
    const words = this.text.teach;
    const { task, files } = this.#teaching;
    const isTable = isTableTask(task);
    const browse = (event: Event): void =>
      ((event.currentTarget as Element).previousElementSibling as HTMLInputElement).click();
    const take = (event: Event): void => {
      const input = event.target as HTMLInputElement;
      void this.#add([...(input.files ?? [])]);
      input.value = '';
    };
    const picker = (label: string, isFolder: boolean, isPrimary: boolean): TemplateResult => html`
      <input
        type="file"
        hidden
        ?multiple=${!isTable}
        ?webkitdirectory=${isFolder}
        @change=${take}
      />
      <button
        type="button"
        class=${isPrimary && files.length === 0 ? 'primary' : nothing}
        @click=${browse}
      >
        ${label}
      </button>
    `;
    const [only] = files.length === 1 ? files : [];
    return html`
      <ul class="layouts">
        ${words.layouts[task].map((layout) => html`<li>${layout}</li>`)}
      </ul>
      <div class="teach-drop">
        <p role="status">
          ${only?.path ?? (files.length > 0 ? words.inHand(files.length) : isTable ? words.dropTable : words.drop)}
        </p>
        <div class="actions">
          ${isTable ? nothing : picker(words.chooseFolder, true, true)}
          ${picker(isTable ? words.chooseTable : words.chooseFiles, false, isTable)}
        </div>
      </div>
      ${this.#teaching.isUnreadable ? refusalNotice(this.text, { code: 'corrupt-file', message: words.unreadable }) : nothing}
      ${this.#status('listing')}
    `;
  }

  #review(): TemplateResult {
    const teaching = this.#teaching;
    const { review, files, work } = teaching;
    const unread = review?.unread ?? 0;
    return html`
      <kera-screen-review
        .review=${review}
        .files=${files}
        .isLocked=${work === 'fitting'}
        .onMap=${this.#map}
      ></kera-screen-review>
      ${review?.shortfall ? refusalNotice(this.text, { code: 'too-little-data', message: review.shortfall }) : nothing}
      ${unread > 0 ? this.#start('reading', this.text.teach.read(unread), () => teaching.read()) : nothing}
      ${this.#status('reading')}
    `;
  }

  #fit(): TemplateResult {
    const words = this.text.teach;
    const teaching = this.#teaching;
    const { choices, review, result } = teaching;
    const field = (name: 'title' | 'source'): TemplateResult => html`
      <div class="case-field">
        <label for="teach-${name}">${words.fields[name].label}</label>
        <input
          id="teach-${name}"
          type="text"
          maxlength="200"
          autocomplete="off"
          placeholder=${words.fields[name].example}
          .value=${live(choices[name] ?? '')}
          @input=${(event: Event) => teaching.choose({ [name]: (event.target as HTMLInputElement).value || undefined })}
        />
      </div>
    `;
    const isReady = !review || (review.unread === 0 && !review.shortfall);
    return html`
      <div class="teach-fields">${field('title')} ${field('source')}</div>
      <p class="small">${words.onTheCard}</p>
      ${
        teaching.task === 'keratoconus'
          ? html`<div class="checks">
              <label>
                <input
                  type="checkbox"
                  .checked=${live(choices.allValues ?? false)}
                  @change=${() => teaching.choose({ allValues: !choices.allValues })}
                />
                ${words.allValues}
              </label>
            </div>`
          : nothing
      }
      ${
        isReady
          ? this.#start('fitting', result ? words.fitAgain : words.fit, () => this.#fitAndShow())
          : html`<p>${review.shortfall ? words.needsMore : words.readFirst}</p>`
      }
      ${this.#status('fitting')}
    `;
  }

  #result(): TemplateResult | typeof nothing {
    const words = this.text.teach;
    const teaching = this.#teaching;
    const { result, choices, task, files } = teaching;
    if (!result) return nothing;
    const { taught, isInstalled } = result;
    const isStale = result.choices !== choices;
    const name = `${(result.choices.title ?? task).trim()}.kspack`;
    return html`
      <section class="case-card teach-result" tabindex="-1" aria-labelledby="title-teach-result">
        <h3 id="title-teach-result">${words.steps.result}</h3>
        ${isStale ? html`<p class="notice" role="status">${icon('alert')} ${words.stale}</p>` : nothing}
        <div class="actions">
          <button
            type="button"
            class="primary"
            aria-disabled=${isInstalled}
            @click=${() => isInstalled || teaching.install()}
          >
            ${words.install}
          </button>
          <button type="button" @click=${() => saveFile(taught.pack, name)}>${words.export}</button>
        </div>
        <p role="status">${isInstalled ? words.installed : words.beforeInstalling}</p>
        ${this.#status('installing')}
        <kera-screen-results
          .screener=${this.session.screener}
          .results=${taught}
          .files=${files}
        ></kera-screen-results>
      </section>
    `;
  }

  /** One button starts the work and cancels it, and so keeps the focus throughout. */
  #start(work: Work, label: string, start: () => Promise<void>): TemplateResult {
    const teaching = this.#teaching;
    const { result, choices } = teaching;
    const isRunning = teaching.work === work;
    const isNext = !isRunning && result?.choices !== choices;
    return html`<div class="actions">
      <button
        type="button"
        class=${isNext ? 'primary' : nothing}
        @click=${() => (isRunning ? teaching.cancel() : start())}
      >
        ${isRunning ? this.text.teach.cancel : label}
      </button>
    </div>`;
  }

  /** How a piece of work is going, or why it failed. */
  #status(work: Work): TemplateResult | typeof nothing {
    const words = this.text.teach;
    const { work: running, arrivals, failure } = this.#teaching;
    const progress = running === work ? this.#teaching.progress : undefined;
    if (failure?.work === work) return refusalNotice(this.text, failure.refusal);
    if (running !== work && !(work === 'listing' && arrivals > 0)) return nothing;
    const left = progress?.secondsLeft;
    return html`
      <label class="download" data-work=${work}>
        <span class="progress-line">
          <span
            >${work === 'reading' && progress ? words.readSoFar(progress) : words.working[work]}</span
          >
          <span>${typeof left === 'number' ? timeLeft(this.text, left) : nothing}</span>
        </span>
        <progress max=${progress?.total ?? nothing} value=${progress?.loaded ?? nothing}></progress>
      </label>
    `;
  }

  async #add(coming: Promise<File[]> | File[]): Promise<void> {
    const withPath = (file: File): TeachFile => ({
      path: file.webkitRelativePath || file.name,
      file,
    });
    const arriving = Promise.resolve(coming).then((files) => {
      if (files.length === 0 || !files.every(({ name }) => name.endsWith('.kspack')))
        return files.map(withPath);
      // Packs are for the Models page, wherever they are dropped.
      this.emit('files', files);
      return [];
    });
    await this.#teaching.add(arriving);
  }

  async #fitAndShow(): Promise<void> {
    const before = this.#teaching.result;
    await this.#teaching.fit();
    await this.updateComplete;
    if (this.#teaching.result !== before) this.querySelector<HTMLElement>('.teach-result')?.focus();
  }

  #startAgain(): void {
    this.#teaching.clear();
    this.querySelector<HTMLElement>('[name=task]:checked')?.focus();
  }
}

/** Rounded, so that it does not flicker. */
function timeLeft({ teach }: Messages, seconds: number): string {
  return seconds < 55
    ? teach.secondsLeft(5 * Math.max(1, Math.ceil(seconds / 5)))
    : teach.minutesLeft(Math.round(seconds / 60));
}
