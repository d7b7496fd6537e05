import { html, LitElement, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { property, query, state } from 'lit/decorators.js';

import type { Destination, Routed } from '../../generated/core.js';
import type { Offline } from '../offline/offline.ts';
import type { EngineChoice } from '../protocol.ts';
import type { CardDialog } from './card-dialog.ts';
import { engineControl, modelStatus } from './engine-status.ts';
import { FileDrop } from './file-drop.ts';
import { icon } from './icons.ts';
import { LazyPages, type PageName, PAGES, tabs } from './pages.ts';
import type { PartEvent } from './part.ts';
import { Session } from './session.ts';
import { styles } from './styles/index.ts';
import { languageControl, Wording } from './wording.ts';
import { casePanel } from './work-up/case-panel.ts';
import { Workspace } from './workspace.ts';

/** The whole instrument. Patient data lives only in this element's memory. */
export class KeraScreen extends LitElement {
  static override styles = styles;

  @property({ reflect: true, useDefault: true }) engine: EngineChoice = 'auto';
  @property({ attribute: 'assets-url' }) assetsUrl: string | undefined;
  /** Set where the element is the whole page, and so may take whatever is pasted on it. */
  @property({ type: Boolean, attribute: 'full-page' }) fullPage = false;
  /** A BCP 47 tag. Without one, the browser's languages decide. */
  @property({ reflect: true, useDefault: true }) override lang = '';

  /** @internal Where the parts find their messages. */
  readonly wording = new Wording();
  /** @internal The offline copy, which only the site's own page keeps. */
  offline: Offline | undefined;

  @state() private session: Session | undefined;
  @state() private page: PageName = 'photo';
  @query('input[type=file]') private picker!: HTMLInputElement;
  @query('kera-screen-card') private card!: CardDialog;

  readonly #drop = new FileDrop(this, (files) => this.#take(files));
  readonly #workspace = new Workspace(() => this.requestUpdate());
  readonly #pages = new LazyPages(() => this.requestUpdate());
  #choices = 0;

  constructor() {
    super();
    this.wording.addEventListener('change', () => this.requestUpdate());
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    // An element that is only being moved is connected again at once, and keeps its photos.
    queueMicrotask(() => {
      if (this.isConnected) return;
      this.#workspace.clear();
      this.#pages.clear();
      this.session?.close();
      this.session = undefined;
    });
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (!this.hasUpdated || changed.has('lang')) void this.wording.choose(this.lang);
    if (!this.isConnected) return;
    if (this.session && !changed.has('engine') && !changed.has('assetsUrl')) return;
    const previous = this.session;
    this.session = new Session(
      this.engine,
      this.assetsUrl,
      () => this.requestUpdate(),
      (role) => this.#workspace.redo(role),
    );
    this.#workspace.use(this.session.screener);
    previous?.close();
  }

  protected override render(): TemplateResult {
    const { session, page, wording } = this;
    const { text } = wording;
    const { photos, corvis } = this.#workspace;
    // Hidden panels stay in the page, and so keep what the user has entered.
    return html`
      <div
        class="app"
        lang=${wording.language.tag}
        @files=${(event: PartEvent<'files'>) => this.#take(event.detail)}
        @choose-files=${() => this.picker.click()}
        @open-page=${(event: PartEvent<'open-page'>) => this.#choose(event.detail)}
        @show-card=${(event: PartEvent<'show-card'>) => this.#showCard(event.detail)}
      >
        <input type="file" multiple hidden @change=${this.#takePicked} />
        <header class="masthead">
          <div class="brand">
            ${icon('logo')}
            <h1>KeraScreen</h1>
          </div>
          ${tabs(text, PAGES, page, (name) => this.#choose(name))}
          ${languageControl(wording, (tag) => this.#chooseLanguage(tag))}
        </header>
        <main>
          ${wording.hasFailed ? html`<p class="notice" role="alert">${text.languageFailed}</p>` : nothing}
          ${session && page === 'photo' ? modelStatus(text, session.model, () => this.#retry(session)) : nothing}
          <kera-screen-photos
            ?hidden=${page !== 'photo'}
            .list=${photos}
            .photos=${photos.photos}
            .modelIsReady=${session?.model.phase === 'ready'}
          ></kera-screen-photos>
          ${casePanel(page, this.#workspace.case, session?.model.phase === 'ready')}
          <kera-screen-corvis
            ?hidden=${page !== 'keratoconus'}
            .list=${corvis}
            .state=${corvis.state}
          ></kera-screen-corvis>
          ${session && this.#pages.render(text, page, session, this.#workspace)}
        </main>
        <footer class="colophon">
          <p>${icon('lock')} ${text.privacy}</p>
          <p>${text.disclaimer}</p>
          <div class="settings">
            <kera-screen-device
              .offline=${this.offline}
              .session=${session}
              .hasCase=${() => !this.#workspace.isEmpty}
            ></kera-screen-device>
            ${session && engineControl(text, this.engine, session.model, (engine) => (this.engine = engine))}
          </div>
        </footer>
        ${this.#drop.isOver ? html`<div class="drop-veil"><p>${text.dropNow}</p></div>` : nothing}
        <kera-screen-card></kera-screen-card>
      </div>
    `;
  }

  #chooseLanguage(tag: string): void {
    // After a failed download the tag is unchanged, and choosing it again is a retry.
    if (tag === this.lang) void this.wording.choose(tag);
    this.lang = tag;
  }

  #choose(page: PageName): void {
    this.page = page;
    this.#choices++;
  }

  /** Sends each file to the panel for its content, and shows the one that got most. */
  #take(files: File[]): void {
    const choices = this.#choices;
    void this.session?.screener
      .then((it) => it.routeFiles(files))
      // If nothing can run, the photo panel says why.
      .catch(() => files.map(({ name }, index): Routed => ({ to: 'photo', name, files: [index] })))
      .then((routed) => {
        if (!this.isConnected) return;
        const groups = routed.map((it) => ({
          ...it,
          files: it.files.flatMap((index) => files[index] ?? []),
        }));
        const sentTo = (to: Destination): typeof groups => groups.filter((it) => it.to === to);
        this.#workspace.corvis.add(sentTo('corvis-exam'), sentTo('corvis-table'));
        this.#takePhotos(sentTo('photo').flatMap((it) => it.files));
        const packs = sentTo('pack').flatMap((it) => it.files);
        if (packs.length > 0) void this.session?.shelf.install(packs);
        // A tab that the user chose in the meantime stays, as do the tabs that use photos.
        if (groups.length === 0 || choices !== this.#choices) return;
        if (packs.length > 0) this.page = 'models';
        else if (2 * sentTo('photo').length <= groups.length) this.page = 'keratoconus';
        else if (['keratoconus', 'models'].includes(this.page)) this.page = 'photo';
      });
  }

  #takePhotos(files: File[]): void {
    if (files.length === 0) return;
    this.#workspace.photos.add(files);
    if (this.session?.model.phase === 'failed') void this.session.prepare();
  }

  #retry(session: Session): void {
    void session.prepare();
    this.#workspace.photos.retryFailed();
  }

  #takePicked(): void {
    this.#take([...(this.picker.files ?? [])]);
    // Otherwise choosing the same file again would raise no event.
    this.picker.value = '';
  }

  #showCard(pack: string): void {
    if (this.session) void this.card.show(this.session.screener.then((it) => it.card(pack)));
  }
}
