import { html, LitElement, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { property, query, state } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';

import type { Report } from '../../generated/report.js';
import { checkBlobs } from '../api/arguments.ts';
import { parsePacks } from '../api/packs.ts';
import type { Offline } from '../offline/offline.ts';
import type { Task } from '../packs-protocol.ts';
import type { EngineChoice } from '../protocol.ts';
import { Refusal } from '../refusal.ts';
import type { CardDialog } from './card-dialog.ts';
import type { CaseBar } from './case/case-bar.ts';
import type { ExportOptions, Exports } from './case/exports.ts';
import { EYES, type OneEye } from './case/eyes.ts';
import type { ExampleDialog } from './cause/example-dialog.ts';
import { engineControl, modelStatus } from './engine-status.ts';
import { FileDrop } from './file-drop.ts';
import { icon } from './icons.ts';
import { type Arrival, takeFiles } from './intake.ts';
import { refusalNotice } from './notice.ts';
import { LazyPages, type PageName, pagesOf, tabs } from './pages.ts';
import type { PartEvent } from './part.ts';
import { Session } from './session.ts';
import { styles } from './styles/index.ts';
import { Announcer } from './widget/announcer.ts';
import { languageControl, translationNote, Wording } from './wording.ts';
import { casePanel } from './work-up/case-panel.ts';
import { Workspace } from './workspace.ts';

/** The whole instrument. Patient data lives only in this element's memory. */
export class KeraScreen extends LitElement {
  static override styles = styles;

  @property({ reflect: true, useDefault: true }) engine: EngineChoice = 'auto';
  @property({ attribute: 'assets-url' }) assetsUrl: string | undefined;
  /** Set where the element is the whole page, and so may take whatever is pasted on it. */
  @property({ type: Boolean, attribute: 'full-page' }) fullPage = false;
  /** A BCP 47 tag. Without one, the host page's language decides, and then the browser's. */
  @property({ reflect: true, useDefault: true }) override lang = '';
  /** Without one, the system's setting decides. */
  @property({ reflect: true }) theme: 'light' | 'dark' | undefined;
  /** The names of the pages to offer, with spaces between. Without it, all of them. */
  @property() modules: string | null = null;
  /** Packs to use in place of the installed ones, as in `cause=a.kspack lesion=b.kspack`. */
  @property() packs: string | undefined;
  /** The page that is open. One that is not offered opens the first that is. */
  @property({ reflect: true, useDefault: true }) page: PageName = 'home';

  /** @internal Where the parts find their messages. */
  readonly wording = new Wording(this);
  /** @internal The offline copy, which only the site's own page keeps. */
  offline: Offline | undefined;

  @state() private session: Session | undefined;
  /** How many deliveries of files have yet to be sorted. */
  @state() private arrivals = 0;
  /** Why some of the last files were not taken. */
  @state() private refusal: Refusal | undefined;
  @query('input[type=file]') private picker!: HTMLInputElement;
  @query('kera-screen-case-bar') private caseBar!: CaseBar;
  @query('kera-screen-card') private card!: CardDialog;
  @query('kera-screen-example') private example!: ExampleDialog;

  readonly #drop = new FileDrop(this, (files) => this.#takeDropped(files));
  readonly #workspace = new Workspace(() => this.requestUpdate());
  readonly #pages = new LazyPages(() => this.requestUpdate());
  readonly #announcer = new Announcer(this);
  readonly #guardLeaving = (event: Event): void => {
    if (this.hasUnsavedFindings) event.preventDefault();
  };
  #caseId = '';
  #choices = 0;

  constructor() {
    super();
    this.wording.addEventListener('change', () => this.requestUpdate());
  }

  /** The host's name for the case, which every event echoes. Changing it clears the case at once. */
  @property({ attribute: 'case-id' })
  set caseId(id: string | null) {
    if ((id ?? '') === this.#caseId) return;
    if (this.session) this.newPatient();
    this.#caseId = id ?? '';
  }

  get caseId(): string {
    return this.#caseId;
  }

  /** Whether any patient data is in hand. */
  get hasCase(): boolean {
    return !this.#workspace.isEmpty || this.arrivals > 0 || Boolean(this.session?.shelf.isTeaching);
  }

  /** Whether leaving now would lose something that the user brought or entered. */
  get hasUnsavedFindings(): boolean {
    return this.#workspace.exports.hasUnsaved;
  }

  /** Takes files as a drop does. With an `eye`, they are part of the patient's case. */
  async addFiles(files: Iterable<Blob>, options?: { eye?: OneEye | null }): Promise<void> {
    const eye = options?.eye ?? undefined;
    if (eye !== undefined && !EYES.includes(eye))
      throw new Refusal('bad-input', 'Pass the eye as "right" or "left", or leave it out.');
    const named = checkBlobs(files).map((it, index) =>
      'name' in it ? (it as File) : new File([it], `${index + 1}`, { type: it.type }),
    );
    this.#announcer.fromHost(named);
    await this.#take(named, { eye });
  }

  /** The patient's findings. Like the next three, it waits until every input has its answer. */
  async getReport(options?: ExportOptions): Promise<Report> {
    return (await this.#settled()).makeReport(options);
  }

  /** A FHIR R4 Bundle, as JSON text. */
  async getFhir(options?: ExportOptions): Promise<string> {
    return (await this.#settled()).makeFhir(options);
  }

  /** A row for every input, the batch's too. */
  async getCsv(options?: ExportOptions): Promise<string> {
    return (await this.#settled()).makeCsv(options);
  }

  /** The file that "Save case" writes. `addFiles` opens it again. */
  async saveCase(options?: ExportOptions): Promise<Blob> {
    return (await this.#settled()).saveCase(options);
  }

  /** Clears everything about the patient, without asking. */
  newPatient(): void {
    this.#workspace.clear();
    this.refusal = undefined;
    this.#announcer.cleared();
  }

  override connectedCallback(): void {
    super.connectedCallback();
    addEventListener('beforeunload', this.#guardLeaving);
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    removeEventListener('beforeunload', this.#guardLeaving);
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
    if (!this.hasUpdated || changed.has('lang')) void this.wording.update();
    if (!this.isConnected) return;
    const settings = ['engine', 'assetsUrl', 'packs'] as const;
    if (this.session && !settings.some((it) => changed.has(it))) return;
    const previous = this.session;
    this.session = new Session(
      { engine: this.engine, assetsUrl: this.assetsUrl, packs: parsePacks(this.packs) },
      () => this.requestUpdate(),
      (role) => this.#workspace.redo(role),
    );
    this.#workspace.use(this.session.screener);
    previous?.close();
  }

  protected override updated(): void {
    if (!this.session) return;
    this.#announcer.model(this.session.model);
    this.#announcer.findings(this.#workspace);
  }

  protected override render(): TemplateResult {
    const { session, wording } = this;
    const { text } = wording;
    const page = this.#openPage;
    return html`
      <div
        class="app"
        lang=${wording.language.tag}
        data-offers=${pagesOf(this.modules).join(' ')}
        data-open=${page}
        @files=${(event: PartEvent<'files'>) => this.#take(event.detail)}
        @visit-files=${({ detail: { files, visit } }: PartEvent<'visit-files'>) => this.#take(files, { visit })}
        @choose-files=${() => this.picker.click()}
        @open-page=${(event: PartEvent<'open-page'>) => this.#choose(event.detail)}
        @new-patient=${this.#startAfresh}
        @teach=${(event: PartEvent<'teach'>) => this.#teach(event.detail)}
        @cause-example=${(event: PartEvent<'cause-example'>) => this.example.show(this.#started().screener, event.detail)}
        @show-card=${(event: PartEvent<'show-card'>) => this.#showCard(event.detail)}
      >
        <input type="file" multiple hidden @change=${this.#takePicked} />
        <header class="masthead">
          <div class="brand">
            ${icon('logo')}
            <h1>KeraScreen</h1>
          </div>
          ${tabs(text, pagesOf(this.modules), page, (name) => this.#choose(name))}
          ${languageControl(wording)}
        </header>
        <main>
          ${translationNote(text.translation)}
          ${wording.hasFailed ? refusalNotice(text, { code: 'download-failed', message: text.languageFailed }) : nothing}
          ${this.refusal && refusalNotice(text, this.refusal)}
          ${session && keyed(this.#workspace.signal, this.#patientPages(session, page))}
          ${session && this.#pages.render(text, page, session, this.#workspace)}
        </main>
        <footer class="colophon">
          <p>${icon('lock')} ${text.privacy}</p>
          <p>${text.disclaimer}</p>
          <div class="settings">
            <kera-screen-device
              .offline=${this.offline}
              .session=${session}
              .hasCase=${() => this.hasCase}
            ></kera-screen-device>
            ${session && engineControl(text, this.engine, session.model, (engine) => (this.engine = engine))}
          </div>
        </footer>
        ${this.#drop.isOver ? html`<div class="drop-veil"><p>${page === 'teach' ? text.teach.dropNow : text.dropNow}</p></div>` : nothing}
        <kera-screen-example></kera-screen-example>
        <kera-screen-card></kera-screen-card>
      </div>
    `;
  }

  get #openPage(): PageName {
    const pages = pagesOf(this.modules);
    return pages.includes(this.page) ? this.page : pages[0];
  }

  /** Made anew for each patient. Hidden panels stay in the page, and so keep what has been typed. */
  #patientPages(session: Session, page: PageName): TemplateResult {
    const { text } = this.wording;
    const workspace = this.#workspace;
    const { photos, corvis } = workspace;
    const modelIsReady = session.model.phase === 'ready';
    return html`
      <kera-screen-case-bar
        .session=${session}
        .workspace=${workspace}
        .page=${page}
      ></kera-screen-case-bar>
      ${this.arrivals > 0 ? html`<p class="arriving" role="status">${text.intake.reading}</p>` : nothing}
      ${
        page === 'home'
          ? html`<kera-screen-home
              .session=${session}
              .workspace=${workspace}
              .pages=${pagesOf(this.modules)}
            ></kera-screen-home>`
          : nothing
      }
      ${page === 'photo' ? modelStatus(text, session.model, () => this.#retry(session)) : nothing}
      <kera-screen-photos
        ?hidden=${page !== 'photo'}
        .list=${photos}
        .photos=${photos.photos}
        .causes=${workspace.causes}
        .modelIsReady=${modelIsReady}
      ></kera-screen-photos>
      ${keyed(workspace.case, casePanel(page, workspace.case, modelIsReady))}
      <kera-screen-corvis
        ?hidden=${page !== 'keratoconus'}
        .list=${corvis}
        .state=${corvis.state}
      ></kera-screen-corvis>
    `;
  }

  async #startAfresh(): Promise<void> {
    this.newPatient();
    await this.updateComplete;
    // The button that had the focus has gone.
    this.renderRoot.querySelector<HTMLElement>('.tabs [aria-current]')?.focus();
  }

  #choose(page: PageName): void {
    this.page = page;
    this.refusal = undefined;
    this.#choices++;
  }

  /** The session, which a host may need before the first render. */
  #started(): Session {
    if (!this.session && this.isConnected) this.performUpdate();
    if (this.session) return this.session;
    throw new Refusal('bad-input', 'Add <kera-screen> to the document first.');
  }

  async #settled(): Promise<Exports> {
    this.#started();
    const { exports } = this.#workspace;
    await exports.settled();
    return exports;
  }

  async #makeRoom(): Promise<boolean> {
    const { signal } = this.#workspace;
    await this.updateComplete;
    if (!(await this.caseBar.mayDiscard()) || signal.aborted) return false;
    if (this.#workspace.isEmpty) this.#workspace.clear();
    else this.newPatient();
    return true;
  }

  async #take(
    files: Promise<File[]> | File[],
    place?: Pick<Arrival, 'eye' | 'visit'>,
  ): Promise<void> {
    const session = this.#started();
    const choices = this.#choices;
    this.refusal = undefined;
    this.arrivals++;
    const page = await takeFiles(files, {
      text: this.wording.text,
      session,
      workspace: this.#workspace,
      pages: pagesOf(this.modules),
      page: this.#openPage,
      ...place,
      makeRoom: () => this.#makeRoom(),
      refuse: (refusal) => this.#announcer.refuse((this.refusal = refusal)),
    }).finally(() => this.arrivals--);
    // A tab that the user chose in the meantime stays.
    if (page && choices === this.#choices) this.page = page;
  }

  #teach(task: Task): void {
    this.#started().shelf.taskToTeach = task;
    this.#choose('teach');
  }

  /** What is dropped on the Teach page is no patient's, and may be thousands of photos. */
  #takeDropped(files: Promise<File[]> | File[]): void {
    if (this.#openPage !== 'teach') {
      void this.#take(files);
      return;
    }
    this.#started().shelf.filesToTeach.push(files);
    this.requestUpdate();
  }

  #retry(session: Session): void {
    void session.prepare();
    this.#workspace.photos.retryFailed();
  }

  #takePicked(): void {
    void this.#take([...(this.picker.files ?? [])]);
    // Otherwise choosing the same file again would raise no event.
    this.picker.value = '';
  }

  #showCard(pack: string): void {
    if (this.session) void this.card.show(this.session.screener, pack);
  }
}

declare global {
  interface HTMLElementTagNameMap {
    'kera-screen': KeraScreen;
  }
}
