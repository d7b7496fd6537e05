import type { Cause } from '../../../generated/core.js';
import { Refusal } from '../../refusal.ts';
import type { OneEye } from '../case/eyes.ts';
import type { Photo } from '../photo/photo-list.ts';
import type { ModelState } from '../session.ts';
import type { Workspace } from '../workspace.ts';
import type { EventDetails, EventName, Input } from './contract.ts';

/** Tells the host of each finding once, and again whenever it changes. */
export class Announcer {
  readonly #host: HTMLElement & { caseId: string };
  readonly #hostFiles = new WeakSet<File>();
  /** By input, what its last event was made from. */
  readonly #told = new Map<string, unknown[]>();
  readonly #standing = new Set<string>();
  #model: unknown;

  constructor(host: HTMLElement & { caseId: string }) {
    this.#host = host;
  }

  /** The host knows these files' names already. Others stay out of events. */
  fromHost(files: File[]): void {
    for (const file of files) this.#hostFiles.add(file);
  }

  tell<Name extends EventName>(name: Name, detail: EventDetails[Name]): void {
    const { caseId } = this.#host;
    this.#host.dispatchEvent(new CustomEvent(name, { detail: { ...detail, caseId } }));
  }

  refuse({ code, message }: Refusal, input?: Input): void {
    this.tell('kera-refusal', { ...input, code, message });
  }

  cleared(): void {
    this.#told.clear();
    this.tell('kera-cleared', {});
  }

  model(model: ModelState): void {
    const news = model.phase === 'ready' ? model.engine : model;
    if (news === this.#model) return;
    this.#model = news;
    if (model.phase === 'ready') this.tell('kera-ready', { engine: model.engine });
    if (model.phase === 'failed') this.refuse(model.refusal);
  }

  findings(workspace: Workspace): void {
    const { signal } = workspace;
    this.#standing.clear();
    for (const announce of this.#news(workspace)) {
      // A listener may have moved on to another case.
      if (signal.aborted) return;
      announce();
    }
    for (const input of this.#told.keys()) {
      if (this.#standing.has(input)) continue;
      this.#told.delete(input);
      this.tell('kera-withdrawn', { input });
    }
  }

  #news({ photos, cases, corvis, causes }: Workspace): (() => void)[] {
    const news: (() => void)[] = [];
    const offer = <T>(
      [input, eye, file]: [string, OneEye | undefined, File?],
      outcome: T | Refusal | undefined,
      announce: (input: Input, finding: T) => void,
      version: unknown = outcome,
    ): void => {
      if (!outcome) return;
      this.#standing.add(input);
      const told = this.#told.get(input);
      if (told && told[0] === version && told[1] === eye) return;
      this.#told.set(input, [version, eye]);
      const name = file && this.#hostFiles.has(file) ? file.name : null;
      const about = { input, eye: eye ?? null, name };
      news.push(() =>
        outcome instanceof Refusal ? this.refuse(outcome, about) : announce(about, outcome),
      );
    };
    const offerPhoto = (input: string, { file, outcome }: Photo, eye?: OneEye): void =>
      offer([input, eye, file], outcome, (it, result) =>
        this.tell('kera-photo', { ...it, result }),
      );

    const offerCause = (
      [input, ...about]: [string, OneEye | undefined, File?],
      from: EventDetails['kera-cause']['from'],
      outcome: Cause | Refusal | null | undefined,
    ): void =>
      offer([`${input}-${from}-cause`, ...about], outcome ?? undefined, (it, cause) =>
        this.tell('kera-cause', { ...it, from, cause }),
      );

    for (const photo of photos.photos) {
      const input = `photo-${photo.id}`;
      offerPhoto(input, photo, photo.eye);
      if (causes.subjectOf(photo).entered.impression)
        offerCause([input, photo.eye, photo.file], 'photo', causes.ofPhoto(photo));
    }
    for (const file of cases.filter((it) => !it.isEmpty)) {
      const input = `work-up-${file.eye ?? 'unstated'}`;
      offer([input, file.eye], file.summary, (it, summary) =>
        this.tell('kera-work-up', { ...it, summary }),
      );
      const shown = causes.shown(file);
      offerCause([input, file.eye], 'eye', shown.photos);
      offerCause([input, file.eye], 'visits', shown.followUp);
      for (const visit of [0, 1] as const) {
        const [photo] = file.visits[visit].photos;
        if (photo) offerPhoto(`${input}-visit-${visit + 1}`, photo, file.eyeAt(visit));
      }
    }
    for (const [{ id, eye, files }, outcome] of corvis.assessments) {
      offer(
        [`exam-${id}`, eye, files[0]],
        outcome,
        (it, keratoconus) => this.tell('kera-keratoconus', { ...it, keratoconus }),
        // The worklist makes every finding anew whenever one exam is added.
        JSON.stringify(outcome),
      );
    }
    for (const { id, files, outcome } of corvis.state.sheets) {
      offer([`table-${id}`, undefined, files[0]], outcome, (it, rows) =>
        this.tell('kera-table', {
          ...it,
          rows: it.name === null ? rows.map((row) => ({ ...row, label: '' })) : rows,
        }),
      );
    }
    return news;
  }
}
