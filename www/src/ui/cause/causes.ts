import type { Case, Cause, FollowUpCause, PackInfo } from '../../../generated/core.js';
import type { Screener } from '../../api/screener.ts';
import { Refusal } from '../../refusal.ts';
import type { OptionalTask } from '../models/no-pack.ts';
import type { Photo } from '../photo/photo-list.ts';
import type { CaseFile } from '../work-up/case-file.ts';
import type { Workspace } from '../workspace.ts';
import { Derived, type Outcome, valueOf } from './derived.ts';

const TYPING_PAUSE_MS = 600;

/** What the clinician has stated: of an eye, or of a photo that has been given no eye. */
export interface Subject {
  entered: Case;
  set(change: Case): void;
}

/** The statement that each model waits for. */
export const CONFIRMATIONS = {
  cause: 'activeKeratitis',
  'follow-up': 'exclusionsConfirmed',
} as const;

/** The cause findings of one patient. Each is worked out when it is first read. */
export class Causes {
  readonly #workspace: Workspace;
  readonly #onChange: () => void;
  /** Replaced to have that task's pack, and all that comes from it, looked at again. */
  readonly #epochs = { cause: {}, 'follow-up': {} };
  /** By the object that each belongs to, and so dropped with it. */
  readonly #derived = new WeakMap<object, Derived<unknown>>();
  readonly #stated = new Map<number, Case>();

  constructor(workspace: Workspace, onChange: () => void) {
    this.#workspace = workspace;
    this.#onChange = onChange;
  }

  redo(task: OptionalTask): void {
    this.#epochs[task] = {};
    this.#onChange();
  }

  clear(): void {
    this.#stated.clear();
  }

  /** Null where none is in use. */
  pack(task: OptionalTask): Outcome<PackInfo | null> {
    return this.#derive(this.#epochs[task], [], (it, signal) => it.packInUse(task, { signal }));
  }

  caseOf({ eye }: Photo): CaseFile | undefined {
    return eye && this.#workspace.cases.find((file) => file.eye === eye);
  }

  subjectOf(photo: Photo): Subject {
    const { id } = photo;
    const { case: shown } = this.#workspace;
    // Opening this eye's work-up would give its eye to entries that may be of the other.
    const eye = shown.eye || shown.isEmpty ? photo.eye : undefined;
    const set = (change: Case): void => {
      if (eye) {
        this.#workspace.showEye(eye);
        this.#workspace.case.set(change);
      } else {
        this.#stated.set(id, { ...this.#stated.get(id), ...change });
        this.#onChange();
      }
    };
    return (
      this.caseOf(photo) ?? { entered: (eye ? undefined : this.#stated.get(id)) ?? NOTHING, set }
    );
  }

  /** The photos of an eye that have not been refused. */
  photosOf(file: CaseFile): Photo[] {
    const own = file.eye ? file.photos.filter(({ eye }) => eye) : file.photo ? [file.photo] : [];
    return own.filter(({ outcome }) => !(outcome instanceof Refusal));
  }

  /** Null where the model may not be asked. */
  ofPhoto(photo: Photo, subject = this.subjectOf(photo)): Outcome<Cause | null> {
    const { file, outcome } = photo;
    if (!this.#mayAsk('cause', subject) || outcome instanceof Refusal) return null;
    if (!outcome) return undefined;
    return this.#derive(
      outcome,
      [this.#epochs.cause],
      async (it, signal) => (await it.analyzePhoto(file, { activeKeratitis: true, signal })).cause,
    );
  }

  /** One answer from all the photos of an eye. */
  ofEye(file: CaseFile): Outcome<Cause | null> {
    const each = this.photosOf(file).map((photo) => this.ofPhoto(photo, file));
    const causes = each.flatMap((it) => valueOf(it) ?? []);
    if (each.includes(undefined)) return undefined;
    if (causes.length === 0) return each.find((it) => it instanceof Refusal) ?? null;
    return this.#derive(file, causes, (it, signal) => it.combineCauses(causes, { signal }));
  }

  ofVisits(file: CaseFile): Outcome<FollowUpCause | null> {
    const [first, second] = file.visits.map((visit) => visit.photos[0]?.file);
    const { medication = '', corrections } = file.entered;
    const followUp = file.summary?.followUp;
    if (!this.#mayAsk('follow-up', file) || !first || !second) return null;
    if (followUp?.mismatches.length) return null;
    // The model takes no account of the days.
    const input = { first, second, medication, days: 0 };
    return this.#derive(
      file.visits,
      [this.#epochs['follow-up'], first, second, medication, corrections],
      async (it, signal) => (await it.analyzeFollowUp(input, { corrections, signal })).cause,
      TYPING_PAUSE_MS,
    );
  }

  /** What an eye's summary, report and events may hold: nothing that the clinician has yet to see. */
  shown(file: CaseFile): { photos?: Cause; followUp?: FollowUpCause } {
    if (!file.entered.impression) return {};
    return {
      photos: valueOf(this.ofEye(file)) ?? undefined,
      followUp: valueOf(this.ofVisits(file)) ?? undefined,
    };
  }

  /** Whether `shown` has yet to get a finding that the clinician asked for. */
  isWorkingOn(file: CaseFile): boolean {
    const isLoading = (task: OptionalTask): boolean =>
      file.entered[CONFIRMATIONS[task]] === true && this.pack(task) === undefined;
    if (!file.entered.impression) return false;
    const outcomes = [this.ofEye(file), this.ofVisits(file)];
    return isLoading('cause') || isLoading('follow-up') || outcomes.includes(undefined);
  }

  #mayAsk(task: OptionalTask, { entered }: Subject): boolean {
    return entered[CONFIRMATIONS[task]] === true && Boolean(valueOf(this.pack(task)));
  }

  #derive<T>(
    owner: object,
    inputs: unknown[],
    derive: (screener: Screener, signal: AbortSignal) => Promise<T>,
    pauseMs?: number,
  ): Outcome<T> {
    const { screener } = this.#workspace;
    if (!screener) return undefined;
    const derived = (this.#derived.get(owner) ?? new Derived(this.#onChange)) as Derived<T>;
    this.#derived.set(owner, derived);
    return derived.from(
      [screener, ...inputs],
      async (signal) => derive(await screener, signal),
      pauseMs,
    );
  }
}

const NOTHING: Case = {};
