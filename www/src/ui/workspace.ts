import type { PackRole } from '../../generated/core.js';
import type { Screener } from '../api/screener.ts';
import { taskOf } from '../packs-protocol.ts';
import { Exports } from './case/exports.ts';
import type { OneEye } from './case/eyes.ts';
import { Causes } from './cause/causes.ts';
import { CorvisList } from './corvis/corvis-list.ts';
import { PhotoList } from './photo/photo-list.ts';
import { CaseFile } from './work-up/case-file.ts';

/**
 * All the patient data in hand. It lives only in memory.
 *
 * The work-ups, and the inputs that the user gave an eye, are one patient's case. The other inputs
 * are the batch: they may be anyone's, so nothing but their own finding is derived from them.
 */
export class Workspace {
  readonly photos: PhotoList;
  readonly corvis: CorvisList;
  readonly causes: Causes;
  /** The work-up on show. */
  case: CaseFile;
  /** The other eye's. */
  fellow: CaseFile | undefined;
  exports: Exports;
  /** What the user calls this patient on a report. */
  reference = '';
  /** Whether exports may hold file names. */
  withNames = false;

  readonly #onChange: () => void;
  readonly #waiting: (() => void)[] = [];
  #screener: Promise<Screener> | undefined;
  #patient = new AbortController();

  constructor(onChange: () => void) {
    this.#onChange = () => {
      onChange();
      for (const resolve of this.#waiting.splice(0)) resolve();
    };
    this.photos = new PhotoList(this.#onChange);
    this.corvis = new CorvisList(this.#onChange);
    this.causes = new Causes(this, this.#onChange);
    this.case = this.#newCase();
    this.exports = this.#newExports();
  }

  nextChange(): Promise<void> {
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  get screener(): Promise<Screener> | undefined {
    return this.#screener;
  }

  /** Aborts when the patient in hand is cleared. Work that began for them checks it before landing. */
  get signal(): AbortSignal {
    return this.#patient.signal;
  }

  /** One work-up for each eye that has been opened, the right eye first. */
  get cases(): CaseFile[] {
    const cases = this.fellow ? [this.case, this.fellow] : [this.case];
    return this.case.entered.eye === 'left' ? cases.reverse() : cases;
  }

  get isEmpty(): boolean {
    const { exams, sheets, typed } = this.corvis.state;
    const inputs = this.photos.photos.length + exams.length + sheets.length + typed.length;
    return inputs === 0 && this.reference === '' && this.cases.every((it) => it.isEmpty);
  }

  set(change: Partial<Pick<Workspace, 'reference' | 'withNames'>>): void {
    Object.assign(this, change);
    this.#onChange();
  }

  use(screener: Promise<Screener>): void {
    this.#screener = screener;
    for (const part of [this.photos, ...this.cases, this.corvis]) part.use(screener);
  }

  /** Shows that eye's own work-up. One that has no eye yet becomes that eye's. */
  showEye(eye: OneEye): void {
    const shown = this.case;
    if (!shown.entered.eye) shown.set({ eye });
    if (shown.entered.eye === eye) return;
    this.case = this.fellow ?? this.#newCase();
    this.case.entered = { ...this.case.entered, eye, ...shown.settings };
    this.fellow = shown.isEmpty ? undefined : shown;
    this.case.hasFellow = this.fellow !== undefined;
    shown.hasFellow = true;
    this.#onChange();
  }

  /** For two work-ups that were each entered under the other's eye. */
  swapEyes(): void {
    const { eye } = this.case.entered;
    this.case.set({ eye: this.fellow?.entered.eye });
    this.fellow?.set({ eye });
  }

  /** Clears and redoes the findings that came from the pack that had this role. */
  redo(role: PackRole): void {
    if (taskOf(role) === 'keratoconus') this.corvis.redo();
    else for (const file of this.cases) file.redo(role);
    if (role === 'lesion') this.photos.redo();
    if (role === 'cause' || role === 'follow-up') this.causes.redo(role);
  }

  clear(): void {
    this.#patient.abort();
    this.#patient = new AbortController();
    const { settings } = this.case;
    for (const part of [this.photos, ...this.cases, this.corvis, this.causes]) part.clear();
    this.case = this.#newCase();
    this.case.entered = settings;
    this.fellow = undefined;
    this.exports = this.#newExports();
    this.set({ reference: '', withNames: false });
  }

  #newExports(): Exports {
    return new Exports(this, () => this.#screener as Promise<Screener>, this.#onChange);
  }

  #newCase(): CaseFile {
    const file = new CaseFile(this.photos, this.causes, this.#onChange);
    if (this.#screener) file.use(this.#screener);
    return file;
  }
}
