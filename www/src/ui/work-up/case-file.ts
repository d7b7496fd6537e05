import type { Case, CaseSummary, ItemCorrection, PackRole } from '../../../generated/core.js';
import type { Screener } from '../../api/screener.ts';
import { Refusal } from '../../refusal.ts';
import type { OneEye } from '../case/eyes.ts';
import type { Causes } from '../cause/causes.ts';
import { type Photo, PhotoList } from '../photo/photo-list.ts';
import { loadLocalShare, saveLocalShare } from './local-share.ts';

export type VisitIndex = 0 | 1;

/** The fields that each visit keeps. The first visit's are the work-up's own. */
export const VISIT_FIELDS = [
  {
    date: 'firstDate',
    eye: 'eye',
    infiltrate: 'infiltrateMm',
    defect: 'defectMm',
    hypopyon: 'hypopyonMm',
  },
  {
    date: 'secondDate',
    eye: 'secondEye',
    infiltrate: 'secondInfiltrateMm',
    defect: 'secondDefectMm',
    hypopyon: 'secondHypopyonMm',
  },
] as const;

const NOT_ENTRIES: (keyof Case)[] = [
  'localFungalPercent',
  'photo',
  'samePhoto',
  'photoCause',
  'followUpCause',
];

/** What the clinician entered, without what is derived from it or left blank. */
export function entriesOf(entered: Case): Case {
  const isEntry = ([field, value]: [string, unknown]): boolean =>
    !NOT_ENTRIES.includes(field as keyof Case) && !isBlank(value);
  return Object.fromEntries(Object.entries(entered).filter(isEntry));
}

function isBlank(value: unknown): boolean {
  if (value === undefined || value === null || value === '') return true;
  return typeof value === 'object' && Object.values(value).every(isBlank);
}

/** What has been entered about one eye, and Rust's latest summary of it. */
export class CaseFile {
  entered: Case = { localFungalPercent: loadLocalShare() };
  summary: CaseSummary | undefined;
  /** Why there is no summary. */
  refusal: Refusal | undefined;
  shareIsKept = true;
  /** Whether the other eye has a work-up too, so that this one cannot take its eye. */
  hasFellow = false;
  /** Each holds one photo at most. */
  visits: [PhotoList, PhotoList];
  readonly causes: Causes;

  readonly #photos: PhotoList;
  readonly #onChange: () => void;
  #screener: Promise<Screener> | undefined;
  /** Null once the user has chosen to use none. */
  #chosenPhoto: number | null | undefined;
  #summarised: Case | undefined;
  #isSummarising = false;
  #shareIsEdited = false;

  constructor(photos: PhotoList, causes: Causes, onChange: () => void) {
    this.causes = causes;
    this.#photos = photos;
    this.#onChange = onChange;
    this.visits = [new PhotoList(onChange), new PhotoList(onChange)];
  }

  get eye(): OneEye | undefined {
    return this.eyeAt(0);
  }

  eyeAt(visit: VisitIndex): OneEye | undefined {
    const eye = this.entered[VISIT_FIELDS[visit].eye] ?? this.entered.eye;
    return eye === 'both' ? undefined : eye;
  }

  /** The clinic's, and so the same for every eye. */
  get settings(): Case {
    return { localFungalPercent: this.entered.localFungalPercent };
  }

  /** Naming its eye alone does not make a work-up. */
  get isEmpty(): boolean {
    const hasPhoto = this.visits.some((visit) => visit.photos.length > 0);
    return !hasPhoto && Object.keys(entriesOf(this.entered)).every((field) => field === 'eye');
  }

  /** The Photo tab's photos that are not known to be of the other eye. */
  get photos(): readonly Photo[] {
    return this.#photos.photos.filter(({ eye }) => !eye || !this.eye || eye === this.eye);
  }

  /** The photo that the summary uses: the chosen one, or else the newest of this eye. */
  get photo(): Photo | undefined {
    if (this.#chosenPhoto === null) return undefined;
    const { photos, eye } = this;
    const own = eye ? photos.filter((photo) => photo.eye === eye) : photos;
    return own.find(({ id }) => id === this.#chosenPhoto) ?? (eye && own[0]);
  }

  use(screener: Promise<Screener>): void {
    this.#screener = screener;
    for (const visit of this.visits) visit.use(screener);
    this.retry();
  }

  redo(role: PackRole): void {
    if (role === 'lesion') for (const visit of this.visits) visit.redo();
    this.summary = undefined;
    this.retry();
  }

  set(change: Case): void {
    this.entered = { ...this.entered, ...change };
    this.#shareIsEdited ||= 'localFungalPercent' in change;
    if (change.eye) this.#claimPhoto();
    this.#onChange();
  }

  correct(key: string, change: ItemCorrection): void {
    const { corrections } = this.entered;
    const items = { ...corrections?.items, [key]: { ...corrections?.items?.[key], ...change } };
    this.set({ corrections: { ...corrections, items } });
  }

  dismiss(unread: string): void {
    const { corrections } = this.entered;
    const notMedicines = [...(corrections?.notMedicines ?? []), unread];
    this.set({ corrections: { ...corrections, notMedicines } });
  }

  choosePhoto(id: number | undefined): void {
    this.#chosenPhoto = id ?? null;
    this.#claimPhoto();
    this.#onChange();
  }

  setVisitPhoto(index: VisitIndex, file: File | undefined): void {
    this.visits[index].clear();
    if (file) this.visits[index].add([file]);
    this.set({ samePhoto: false });
    void this.#comparePhotos();
  }

  swapVisits(): void {
    const [first, second] = VISIT_FIELDS;
    const swapped = (Object.keys(first) as (keyof typeof first)[]).flatMap((name) => [
      [first[name], this.entered[second[name]]],
      [second[name], this.entered[first[name]]],
    ]);
    this.visits.reverse();
    const change = Object.fromEntries(swapped) as Case;
    const { eye, secondEye } = this.entered;
    // Beside the other eye's work-up, this one keeps its eye.
    this.set({ ...change, ...(this.hasFellow ? { eye, secondEye } : { eye: change.eye ?? eye }) });
  }

  clear(): void {
    for (const visit of this.visits) visit.clear();
    this.entered = this.settings;
    this.summary = this.#summarised = this.#chosenPhoto = undefined;
    this.#onChange();
  }

  retry(): void {
    this.#summarised = undefined;
    void this.#comparePhotos();
    this.#onChange();
  }

  problem(field: keyof Case): string | undefined {
    return this.summary?.problems.find((problem) => problem.field === field)?.message;
  }

  /** Brings the summary up to date. One call is in flight at most, so fast typing queues nothing. */
  async refresh(): Promise<void> {
    const outcome = this.photo?.outcome;
    const photo = outcome instanceof Refusal ? undefined : outcome?.lesion.verdict;
    const { photos: photoCause, followUp: followUpCause } = this.causes.shown(this);
    const derived = { photo, photoCause, followUpCause };
    if (Object.entries(derived).some(([field, it]) => it !== this.entered[field as keyof Case]))
      this.entered = { ...this.entered, ...derived };
    const { entered } = this;
    if (this.#isSummarising || entered === this.#summarised || !this.#screener) return;

    this.#isSummarising = true;
    this.#summarised = entered;
    const result = await this.#screener
      .then((screener) => screener.summarizeCase(entered))
      .catch((error: unknown) => Refusal.from(error));
    this.#isSummarising = false;
    // After `clear`, a late answer is the last patient's.
    if (this.#summarised === entered) {
      [this.summary, this.refusal] = result instanceof Refusal ? [undefined, result] : [result];
      if (entered === this.entered) this.#keepShare();
    }
    this.#onChange();
  }

  /** Choosing a photo for this eye's work-up states that it is of this eye. */
  #claimPhoto(): void {
    const chosen = this.photos.find(({ id }) => id === this.#chosenPhoto);
    if (chosen && !chosen.eye && this.eye) this.#photos.setEye(chosen.id, this.eye);
  }

  #keepShare(): void {
    if (!this.#shareIsEdited || !this.summary) return;
    this.shareIsKept = saveLocalShare(this.summary.signs.local?.percent);
    this.#shareIsEdited = false;
  }

  async #comparePhotos(): Promise<void> {
    const files = (): (File | undefined)[] => this.visits.map((visit) => visit.photos[0]?.file);
    const [first, second] = files();
    if (!first || !second) return;
    const samePhoto = await this.#screener
      ?.then((screener) => screener.isSamePhoto(first, second))
      // A file that is no picture says so in its own slot.
      .catch(() => false);
    if (files().includes(first) && files().includes(second))
      this.set({ samePhoto: samePhoto ?? false });
  }
}
