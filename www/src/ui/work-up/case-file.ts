import type { Case, CaseSummary, ItemCorrection, PackRole } from '../../../generated/core.js';
import type { Screener } from '../../api/screener.ts';
import { Refusal } from '../../refusal.ts';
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

/** What has been entered about one eye, and Rust's latest summary of it. */
export class CaseFile {
  entered: Case = { localFungalPercent: loadLocalShare() };
  summary: CaseSummary | undefined;
  /** Why there is no summary. */
  refusal: Refusal | undefined;
  shareIsKept = true;
  /** Each holds one photo at most. */
  visits: [PhotoList, PhotoList];

  readonly #photos: PhotoList;
  readonly #onChange: () => void;
  #screener: Promise<Screener> | undefined;
  #chosenPhoto: number | undefined;
  /** Photos up to this id are used only when chosen: they may be another patient's. */
  #passedOver = 0;
  #summarised: Case | undefined;
  #isSummarising = false;
  #shareIsEdited = false;

  constructor(photos: PhotoList, onChange: () => void) {
    this.#photos = photos;
    this.#onChange = onChange;
    this.visits = [new PhotoList(onChange), new PhotoList(onChange)];
  }

  get isEmpty(): boolean {
    const isEntry = ([field, value]: [string, unknown]): boolean =>
      field !== 'localFungalPercent' && value !== undefined && value !== '';
    const hasPhoto = this.visits.some((visit) => visit.photos.length > 0);
    return !hasPhoto && !Object.entries(this.entered).some(isEntry);
  }

  get photos(): readonly Photo[] {
    return this.#photos.photos;
  }

  /** The Photo tab's photo that the summary uses: the chosen one, or else the newest. */
  get photo(): Photo | undefined {
    const chosen = this.photos.find(({ id }) => id === this.#chosenPhoto);
    return chosen ?? this.photos.find(({ id }) => id > this.#passedOver);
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
    this.#chosenPhoto = id;
    this.#passedOver = this.photos.reduce((last, photo) => Math.max(last, photo.id), 0);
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
    this.set({ ...change, eye: change.eye ?? this.entered.eye });
  }

  clear(): void {
    for (const visit of this.visits) visit.clear();
    this.entered = { localFungalPercent: this.entered.localFungalPercent };
    this.summary = this.#summarised = undefined;
    this.choosePhoto(undefined);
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
    if (photo !== this.entered.photo) this.entered = { ...this.entered, photo };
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
