import { html, nothing, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';

import type { Screener } from '../../api/screener.ts';
import { type ListedPack, taskOf, TASKS } from '../../packs-protocol.ts';
import type { Progress } from '../../protocol.ts';
import { Refusal } from '../../refusal.ts';
import {
  isTableTask,
  type Results,
  type TeachFile,
  type TestReport,
} from '../../teach-protocol.ts';
import { define } from '../define.ts';
import { refusalNotice } from '../notice.ts';
import { Part } from '../part.ts';
import css from './evaluation.css?inline';
import './results-view.ts';

/** A choice of rival that is no pack's id, since an id has no space at its start. */
const READER = ' reader';

/** Tests a listed pack on labelled cases, alone or against another pack or a reader. */
export class PackTest extends Part {
  static override sheets = [css];

  @property({ attribute: false }) screener!: Promise<Screener>;
  @property({ attribute: false }) packs: ListedPack[] = [];

  @state() private chosen = '';
  @state() private rival = '';
  @state() private photos: TeachFile[] = [];
  @state() private table: TeachFile[] = [];
  @state() private answers: TeachFile[] = [];
  @state() private running: AbortController | undefined;
  @state() private progress: Progress | undefined;
  @state() private outcome: TestReport | Refusal | undefined;

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.running?.abort();
  }

  protected override render(): TemplateResult {
    const words = this.text.evaluation.test;
    const packs = this.packs.filter((it) => !it.problem);
    const pack = packs.find((it) => it.id === this.chosen) ?? packs[0];
    if (!pack) return html``;
    const rivals = packs.filter((it) => it.id !== pack.id && taskOf(it.role) === taskOf(pack.role));
    const otherPack = rivals.find((it) => it.id === this.rival)?.id;
    const hasReader = this.rival === READER;
    const readsTable = isTableTask(taskOf(pack.role));
    const files = readsTable ? this.table : this.photos;
    const reader = hasReader ? this.answers[0]?.file : undefined;
    const start = (): Promise<void> => this.#run({ pack: pack.id, otherPack, reader, files });
    const groups = TASKS.map((task) => {
      const own = packs.filter((it) => taskOf(it.role) === task);
      return own.length > 0
        ? html`<optgroup label=${this.text.models.tasks[task].name}>
            ${own.map((it) => this.#option(it, pack.id))}
          </optgroup>`
        : nothing;
    });
    return html`
      <p class="small">${words.purpose}</p>
      <fieldset class="test-form" ?disabled=${Boolean(this.running)}>
        <label
          >${words.pack}<select @change=${this.#choose('chosen')}>
            ${groups}
          </select></label
        >
        <label>
          ${words.rival}
          <select @change=${this.#choose('rival')}>
            <option value="" .selected=${!otherPack && !hasReader}>${words.nobody}</option>
            ${rivals.map((it) => this.#option(it, otherPack))}
            <option value=${READER} .selected=${hasReader}>${words.reader}</option>
          </select>
        </label>
        ${this.#picker(readsTable ? 'table' : 'photos')}
        ${hasReader ? this.#picker('answers') : nothing}
      </fieldset>
      <div class="actions">
        <button
          type="button"
          class=${this.running ? nothing : 'primary'}
          ?disabled=${files.length === 0 || (hasReader && !reader)}
          @click=${() => (this.running ? this.running.abort() : start())}
        >
          ${this.running ? words.cancel : words.start}
        </button>
        ${this.running && html`<progress aria-label=${words.running} max=${this.progress?.total ?? 1} value=${this.progress?.loaded ?? nothing}></progress>`}
        <span class="small" role="status"
          >${this.outcome && !(this.outcome instanceof Refusal) ? words.done : nothing}</span
        >
      </div>
      ${this.#outcome(files)}
    `;
  }

  #option({ id, title, info, origin }: ListedPack, selected?: string): TemplateResult {
    const { models, evaluation } = this.text;
    const detail =
      info && origin !== 'built-in'
        ? models.version(info.evidence.version)
        : models.origins[origin];
    return html`<option value=${id} .selected=${id === selected}>
      ${evaluation.test.option(origin === 'built-in' ? this.text.say(title) : title, detail)}
    </option>`;
  }

  #picker(field: 'photos' | 'table' | 'answers'): TemplateResult {
    const words = this.text.evaluation.test;
    const { label, choose, hint } = words[field];
    const files = this[field];
    const open = (): void => this.querySelector<HTMLElement>(`[name=${field}]`)?.click();
    const take = (event: Event): void => {
      const input = event.target as HTMLInputElement;
      this[field] = [...(input.files ?? [])].map((file) => ({
        path: file.webkitRelativePath || file.name,
        file,
      }));
      this.outcome = undefined;
      input.value = '';
    };
    return html`
      <div role="group" aria-label=${label}>
        <span>${label}</span>
        <input
          type="file"
          name=${field}
          hidden
          ?webkitdirectory=${field === 'photos'}
          @change=${take}
        />
        <button type="button" @click=${open}>${choose}</button>
        <span class="small"
          >${files.length > 1 ? words.chosen(files.length) : (files[0]?.path ?? hint)}</span
        >
      </div>
    `;
  }

  #outcome(files: TeachFile[]): unknown {
    const { outcome, screener } = this;
    if (!outcome) return nothing;
    if (outcome instanceof Refusal) return refusalNotice(this.text, outcome);
    const { comparison, first, second } = outcome;
    const view = (results: Pick<Results, 'card'> | null, index: number): unknown =>
      results &&
      html`<details ?open=${index === (comparison ? 0 : 1)}>
        <summary>${results.card.title}</summary>
        <kera-screen-results
          .screener=${screener}
          .results=${results}
          .files=${files}
        ></kera-screen-results>
      </details>`;
    return [comparison && { card: comparison }, first, second].map(view);
  }

  #choose(field: 'chosen' | 'rival'): (event: Event) => void {
    return (event) => {
      this[field] = (event.target as HTMLSelectElement).value;
      this.outcome = undefined;
    };
  }

  async #run(input: Parameters<Screener['testPack']>[0]): Promise<void> {
    const { signal } = (this.running = new AbortController());
    this.outcome = this.progress = undefined;
    const onProgress = (progress: Progress): void => {
      // Once every photo is read, how long the statistics take is not known.
      this.progress = progress.loaded < progress.total ? progress : undefined;
    };
    try {
      this.outcome = await (await this.screener).testPack(input, { signal, onProgress });
    } catch (error) {
      if (!signal.aborted) this.outcome = Refusal.from(error);
    }
    this.running = undefined;
  }
}

define({ 'kera-screen-pack-test': PackTest });
