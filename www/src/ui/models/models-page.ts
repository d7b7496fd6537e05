import { html, nothing, type TemplateResult } from 'lit';
import { query, state } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';

import type { ClassResult } from '../../../generated/core.js';
import type { Screener } from '../../api/screener.ts';
import { type ListedPack, type PackList, type Task, taskOf, TASKS } from '../../packs-protocol.ts';
import { Refusal } from '../../refusal.ts';
import { dialog } from '../dialog.ts';
import '../evaluation/pack-test.ts';
import { icon } from '../icons.ts';
import { refusalNotice } from '../notice.ts';
import { Page } from '../page.ts';
import { saveFile } from '../save-file.ts';
import { card } from '../work-up/fields.ts';
import css from './models.css?inline';
import { noPack } from './no-pack.ts';
import type { Installation } from './pack-shelf.ts';

/** Every pack within reach, task by task. */
export default class ModelsPage extends Page {
  static override sheets = [css];

  @state() private list: PackList | undefined;
  @state() private failure: Refusal | undefined;
  @state() private removing: ListedPack | undefined;
  @query('input[type=file]') private picker!: HTMLInputElement;
  @query('.removal dialog') private confirmation!: HTMLDialogElement;
  #listed: { screener: Promise<Screener>; revision: number } | undefined;

  protected override willUpdate(): void {
    const { screener, shelf } = this.session;
    if (this.hidden) return;
    if (this.#listed?.screener !== screener || this.#listed.revision !== shelf.revision)
      void this.#refresh();
  }

  protected override render(): TemplateResult {
    const { text, list, failure } = this;
    const words = text.models;
    const retry = html`<button type="button" @click=${this.#refresh}>${text.retry}</button>`;
    return html`
      <div class="case-heading">
        <div>
          <h2 tabindex="-1">${words.title}</h2>
          <p class="small">${words.scope}</p>
        </div>
        <div class="actions">
          <input type="file" accept=".kspack" multiple hidden @change=${this.#takePicked} />
          <button type="button" class="primary" @click=${() => this.picker.click()}>
            ${icon('add')} ${words.install}
          </button>
        </div>
      </div>
      ${this.session.shelf.installations.map((it) => this.#installation(it))}
      ${failure && refusalNotice(this.text, failure, undefined, list ? undefined : retry)}
      ${list?.problems.map((problem) => refusalNotice(this.text, problem, undefined, retry))}
      ${list ? TASKS.map((task) => this.#task(task, list.packs)) : failure ? nothing : html`<p class="small" aria-busy="true">${text.loading}</p>`}
      ${list && this.#test(list.packs)}
      <div class="removal">${this.#removal()}</div>
    `;
  }

  #test(packs: ListedPack[]): TemplateResult {
    return card(
      'test',
      this.text.evaluation.test.title,
      html`<kera-screen-pack-test
        .screener=${this.session.screener}
        .packs=${packs}
      ></kera-screen-pack-test>`,
    );
  }

  #installation({ name, outcome }: Installation): TemplateResult {
    const words = this.text.models;
    if (outcome instanceof Refusal)
      return refusalNotice(this.text, outcome, words.notInstalled(name));
    return html`<p class="installed" role="status">
      ${outcome ? words.installed(name) : words.installing(name)}
    </p>`;
  }

  #task(task: Task, all: ListedPack[]): TemplateResult {
    const { text } = this;
    const { name, purpose } = text.models.tasks[task];
    const packs = all.filter(({ role }) => taskOf(role) === task);
    const isEmpty = (task === 'cause' || task === 'follow-up') && !packs.some((it) => it.inUse);
    return card(
      `task-${task}`,
      name,
      html`
        <p class="small">${purpose}</p>
        ${isEmpty ? noPack(text, task, this.emit) : nothing}
        ${
          packs.length > 0
            ? html`<ul class="packs">
                ${repeat(
                  packs,
                  ({ origin, id }) => `${origin} ${id}`,
                  (pack) => this.#pack(pack, packs),
                )}
              </ul>`
            : nothing
        }
      `,
    );
  }

  #pack(pack: ListedPack, siblings: ListedPack[]): TemplateResult {
    const { text } = this;
    const words = text.models;
    const { id, role, title, origin, inUse, info, problem, installedAt } = pack;
    const others = siblings.filter((it) => it.role === role && it !== pack);
    const isPinned = others.some((it) => it.origin === 'page');
    const hasDefault = others.some((it) => it.origin !== 'installed');
    const action = (label: string, run: () => unknown): TemplateResult =>
      html`<button type="button" aria-describedby="pack-${origin}-${id}" @click=${run}>
        ${label}
      </button>`;
    const choose = (choice: string | null) => () =>
      this.#change((it) => it.choosePack(role, choice));
    return html`
      <li data-pack=${id} data-origin=${origin} ?data-in-use=${inUse}>
        <div class="about">
          <h4 id="pack-${origin}-${id}">${origin === 'built-in' ? text.say(title) : title}</h4>
          <p class="tags">
            ${inUse ? html`<strong>${problem ? words.chosen : words.inUse}</strong>` : nothing}
            <span
              >${installedAt ? words.installedOn(new Date(installedAt)) : words.origins[origin]}</span
            >
            ${info && html`<span>${words.version(info.evidence.version)}</span>`}
          </p>
          ${info && html`<p>${text.say(info.evidence.line)}</p>`}
          ${info && role === 'cause' ? this.#classes(info.classes) : nothing}
          ${problem && refusalNotice(this.text, problem, inUse ? words.brokenInUse : words.broken)}
          ${isPinned && origin === 'installed' ? html`<p class="small">${words.pinned}</p>` : nothing}
        </div>
        <div class="actions">
          ${!inUse && !problem && !isPinned ? action(words.use, choose(id)) : nothing}
          ${inUse && origin === 'installed' && !hasDefault ? action(words.stop, choose(null)) : nothing}
          ${problem ? nothing : action(text.card.open, () => this.emit('show-card', id))}
          ${info || origin === 'installed' ? action(words.export, () => this.#export(pack)) : nothing}
          ${origin === 'installed' ? action(words.remove, () => this.#askToRemove(pack)) : nothing}
        </div>
      </li>
    `;
  }

  #classes(classes: ClassResult[]): TemplateResult {
    const words = this.text.models;
    return html`<ul class="class-results">
      ${classes.map(({ name, auc, reported }) => {
        const label = this.text.cause.className(name);
        return html`<li>${reported ? words.auc(label, auc) : words.unreported(label)}</li>`;
      })}
    </ul>`;
  }

  #removal(): TemplateResult {
    const { text, removing } = this;
    const words = text.models;
    const remove = (): void => {
      this.confirmation.close();
      if (removing) void this.#change((it) => it.removePack(removing.id));
    };
    return dialog(
      text,
      words.removeTitle,
      html`<p>${removing && words.removeWarning(removing.title)}</p>
        <div class="actions">
          <button type="button" class="primary" @click=${remove}>${words.removeNow}</button>
          <button type="button" @click=${() => removing && this.#export(removing)}>
            ${words.exportFirst}
          </button>
        </div>`,
    );
  }

  #askToRemove(pack: ListedPack): void {
    this.removing = pack;
    this.confirmation.showModal();
  }

  #export({ id }: ListedPack): Promise<void> {
    return this.#run(async (it) => saveFile(await it.exportPack(id), packFileName(id)));
  }

  #takePicked(): void {
    void this.session.shelf.install([...(this.picker.files ?? [])]);
    this.picker.value = '';
  }

  async #change(change: (screener: Screener) => Promise<void>): Promise<void> {
    this.session.shelf.installations = [];
    // The button that was pressed is about to go.
    this.querySelector('h2')?.focus({ preventScroll: true });
    await this.#run(change);
  }

  #refresh(): Promise<void> {
    const { screener, shelf } = this.session;
    const asked = (this.#listed = { screener, revision: shelf.revision });
    return this.#run(async (it) => {
      const list = await it.listPacks();
      if (asked === this.#listed) this.list = list;
    });
  }

  async #run(work: (screener: Screener) => Promise<void>): Promise<void> {
    const { screener } = this.session;
    const failure = await screener.then(work).then(
      () => undefined,
      (error: unknown) => Refusal.from(error),
    );
    if (screener === this.session.screener) this.failure = failure;
  }
}

function packFileName(id: string): string {
  return `${id.replace('@', '-')}.kspack`;
}
