import type { History, Parameters, PatientRow, Scale, TableRow } from '../../../generated/core.js';
import type { Screener } from '../../api/screener.ts';
import type { CorvisResult } from '../../corvis-protocol.ts';
import { Refusal } from '../../refusal.ts';

/** In the device's own pattern, which pairs the eyes, and so the same in every language. */
const EXAMPLE_NAMES = {
  keratoconus: 'Simulated_Example_Right_20250101_090000.avi',
  normal: 'Simulated_Example_Left_20250101_090100.avi',
};

interface Source {
  name: string;
  files: File[];
}

export interface Exam extends Source {
  id: number;
  simulated?: boolean;
  scale?: Scale;
  history: History;
  inCalibration?: boolean;
  outcome?: CorvisResult | Refusal;
}

export interface Sheet extends Source {
  id: number;
  outcome?: TableRow[] | Refusal;
}

/** The worklist, with the exams that its entries index. */
export interface Listing {
  exams: readonly Exam[];
  rows: PatientRow[];
  calibratedExams: number;
}

export interface CorvisState {
  exams: readonly Exam[];
  sheets: readonly Sheet[];
  listing?: Listing;
  /** Why there is no worklist or no example. */
  failure?: Refusal;
  selected?: number;
  /** Changes with the packs in use. */
  packs?: symbol;
}

/** The exams and tables in hand, and the work of assessing them. */
export class CorvisList {
  state: CorvisState = { exams: [], sheets: [] };
  screener: Promise<Screener> | undefined;
  readonly #onChange: () => void;
  readonly #work = new Map<number | 'listing' | 'example', AbortController>();
  #lastId = 0;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  /** Results need no engine, so only what is unfinished starts again. */
  use(screener: Promise<Screener>): void {
    this.screener = screener;
    for (const exam of this.state.exams) if (!exam.outcome) this.measure(exam);
    for (const sheet of this.state.sheets) if (!sheet.outcome) this.#classify(sheet);
    if (this.state.exams.length > 0) this.#list();
  }

  /** The measurements stand, and every verdict is worked out again. */
  redo(): void {
    const sheets = this.state.sheets.map((it) => ({ ...it, outcome: undefined }));
    this.#set({ sheets, listing: undefined, packs: Symbol() });
    for (const sheet of sheets) this.#classify(sheet);
    for (const exam of this.state.exams)
      if (exam.outcome instanceof Refusal && exam.outcome.code === 'bad-pack') this.measure(exam);
    if (this.state.exams.length > 0) this.#list();
  }

  add(videos: Source[], tables: Source[], simulated = false): void {
    const exams = videos.map((it) => ({ ...it, id: ++this.#lastId, history: {}, simulated }));
    const sheets = tables.map((it) => ({ ...it, id: ++this.#lastId }));
    this.#set({
      exams: [...this.state.exams, ...exams],
      sheets: [...sheets, ...this.state.sheets],
      selected: exams[0]?.id ?? this.state.selected,
    });
    for (const exam of exams) this.measure(exam);
    for (const sheet of sheets) this.#classify(sheet);
    if (exams.length > 0) this.#list();
  }

  addExample(): void {
    const simulate = (screener: Screener): Promise<Source[]> =>
      Promise.all(
        (['keratoconus', 'normal'] as const).map(async (eye) => {
          const name = EXAMPLE_NAMES[eye];
          return { name, files: [new File([await screener.simulateCorvis(eye)], name)] };
        }),
      );
    this.#run('example', simulate, (it) =>
      it instanceof Refusal ? this.#set({ failure: it }) : this.add(it, [], true),
    );
  }

  select(id: number): void {
    this.#set({ selected: id });
  }

  measure({ id, files, scale: earlier }: Exam, scale = earlier): void {
    this.#change([id], { scale, outcome: undefined });
    this.#run(
      id,
      // The exam on show keeps its frames, which spares reading the file twice.
      (it, signal) =>
        it.analyzeCorvis(files, scale, { signal, footage: id === this.state.selected }),
      (outcome) => {
        this.#change([id], { outcome });
        this.#list();
      },
    );
  }

  setHistory(ids: number[], history: History): void {
    this.#change(ids, { history });
    this.#list();
  }

  async calibrate(id: number, measured: Parameters, printed: Parameters): Promise<void> {
    await (await this.screener)?.calibrateCorvis(measured, printed);
    this.#change([id], { inCalibration: true });
    this.#list();
  }

  async forgetCalibration(): Promise<void> {
    (await this.screener)?.forgetCorvisCalibration();
    this.#change(
      this.state.exams.map((it) => it.id),
      { inCalibration: false },
    );
    this.#list();
  }

  remove(id: number): void {
    this.#work.get(id)?.abort();
    this.#work.delete(id);
    const exams = this.state.exams.filter((it) => it.id !== id);
    const sheets = this.state.sheets.filter((it) => it.id !== id);
    this.#set({
      exams,
      sheets,
      selected: this.state.selected === id ? exams[0]?.id : this.state.selected,
    });
    this.#list();
  }

  clear(): void {
    for (const work of this.#work.values()) work.abort();
    this.#work.clear();
    this.state = { exams: [], sheets: [] };
    this.#onChange();
  }

  #classify({ id, files: [file] }: Sheet): void {
    this.#run(
      id,
      (it, signal) => it.classifyTable(file as File, { signal }),
      (outcome) =>
        this.#set({
          sheets: this.state.sheets.map((it) => (it.id === id ? { ...it, outcome } : it)),
        }),
    );
  }

  #list(): void {
    const { exams } = this.state;
    const entries = exams.map(({ name, history, outcome, simulated }) => {
      if (!outcome || outcome instanceof Refusal) return { name };
      // The simulator's scale is known, and no clinic's calibration applies to it.
      const conditions = { ...outcome.conditions, ...(simulated && { scaleGiven: true }) };
      return { name, history, measured: outcome.measured, conditions };
    });
    this.#run(
      'listing',
      (it, signal) => it.corvisWorklist(entries, { signal }),
      (it) =>
        this.#set(
          it instanceof Refusal
            ? { listing: undefined, failure: it }
            : { listing: { ...it, exams }, failure: undefined },
        ),
    );
  }

  /** Replaces any earlier work under the same key, so that a slow answer never lands on newer input. */
  #run<T>(
    key: number | 'listing' | 'example',
    call: (screener: Screener, signal: AbortSignal) => Promise<T>,
    onDone: (outcome: T | Refusal) => void,
  ): void {
    this.#work.get(key)?.abort();
    const work = new AbortController();
    this.#work.set(key, work);
    void this.screener
      ?.then((it) => call(it, work.signal))
      .catch((error: unknown) => Refusal.from(error))
      .then((outcome) => work.signal.aborted || onDone(outcome));
  }

  #change(ids: number[], change: Partial<Exam>): void {
    this.#set({
      exams: this.state.exams.map((it) => (ids.includes(it.id) ? { ...it, ...change } : it)),
    });
  }

  #set(change: Partial<CorvisState>): void {
    this.state = { ...this.state, ...change };
    this.#onChange();
  }
}
