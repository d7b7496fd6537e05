import type {
  History,
  Keratoconus,
  Parameters,
  PatientRow,
  Scale,
  TableRow,
} from '../../../generated/core.js';
import type { Screener } from '../../api/screener.ts';
import type { CorvisResult, DeviceValues } from '../../corvis-protocol.ts';
import { Refusal } from '../../refusal.ts';
import type { OneEye } from '../case/eyes.ts';

/** In the device's own pattern, which pairs the eyes, and so the same in every language. */
const EXAMPLE_NAMES = {
  keratoconus: 'Simulated_Example_Right_20250101_090000.avi',
  normal: 'Simulated_Example_Left_20250101_090100.avi',
};

interface Source {
  name: string;
  files: File[];
}

interface ExamSource extends Source {
  /** As a person or the host stated it. Without one, the exam is not part of the patient's case. */
  eye?: OneEye;
  simulated?: boolean;
  scale?: Scale;
  history?: History;
}

export interface Exam extends ExamSource {
  id: number;
  history: History;
  inCalibration?: boolean;
  outcome?: CorvisResult | Refusal;
}

/** The device's values for one of the patient's eyes. */
export interface Typed {
  id: number;
  eye: OneEye;
  files: [];
  values: DeviceValues;
  history: History;
  outcome?: Keratoconus | Refusal;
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
  typed: readonly Typed[];
  listing?: Listing;
  /** Why there is no worklist or no example. */
  failure?: Refusal;
  selected?: number;
  /** Changes with the packs in use. */
  packs?: symbol;
}

/** The exams and tables in hand, and the work of assessing them. */
export class CorvisList {
  state: CorvisState = { exams: [], sheets: [], typed: [] };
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
    for (const typed of this.state.typed) this.setTyped(typed);
    if (this.state.exams.length > 0) this.#list();
  }

  /** The measurements stand, and every verdict is worked out again. */
  redo(): void {
    const sheets = this.state.sheets.map((it) => ({ ...it, outcome: undefined }));
    this.#set({ sheets, listing: undefined, packs: Symbol() });
    for (const sheet of sheets) this.#classify(sheet);
    for (const typed of this.state.typed) this.setTyped(typed);
    for (const exam of this.state.exams)
      if (exam.outcome instanceof Refusal && exam.outcome.code === 'bad-pack') this.measure(exam);
    if (this.state.exams.length > 0) this.#list();
  }

  /** Each exam and set of typed values with its verdict, or none while that is being worked out. */
  get assessments(): [Exam | Typed, Keratoconus | Refusal | undefined][] {
    const { exams, typed, listing, failure } = this.state;
    const listed = listing?.rows.flatMap((row) => row.eyes.flatMap((eye) => eye.exams)) ?? [];
    const byOutcome = new Map(listed.map((it) => [listing?.exams[it.entry]?.outcome, it]));
    const verdictOf = ({ outcome }: Exam): Keratoconus | Refusal | undefined => {
      if (!outcome || outcome instanceof Refusal) return outcome;
      const { keratoconus, refusal } = byOutcome.get(outcome) ?? {};
      return refusal ? Refusal.from(refusal) : (keratoconus ?? failure);
    };
    return [
      ...exams.map((it): [Exam, ReturnType<typeof verdictOf>] => [it, verdictOf(it)]),
      ...typed.map((it): [Typed, Typed['outcome']] => [it, it.outcome]),
    ];
  }

  setEye(id: number, eye: OneEye | undefined): void {
    this.#change([id], { eye });
  }

  /** Replaces any values that were typed for the same eye. */
  setTyped({ eye, values, history }: Pick<Typed, 'eye' | 'values' | 'history'>): void {
    const others = this.state.typed.filter((it) => it.eye !== eye);
    const typed: Typed = { id: ++this.#lastId, eye, files: [], values, history };
    this.#set({ typed: [...others, typed] });
    this.#run(
      typed.id,
      (it, signal) => it.classifyBiomechanics(values, { history, signal }),
      (outcome) =>
        this.#set({
          typed: this.state.typed.map((it) => (it === typed ? { ...it, outcome } : it)),
        }),
    );
  }

  add(videos: ExamSource[], tables: Source[]): void {
    const exams = videos.map((it) => ({ history: {}, ...it, id: ++this.#lastId }));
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
    const simulate = (screener: Screener): Promise<ExamSource[]> =>
      Promise.all(
        (['keratoconus', 'normal'] as const).map(async (eye) => {
          const name = EXAMPLE_NAMES[eye];
          const files = [new File([await screener.simulateCorvis(eye)], name)];
          return { name, files, simulated: true };
        }),
      );
    this.#run('example', simulate, (it) =>
      it instanceof Refusal ? this.#set({ failure: it }) : this.add(it, []),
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
      typed: this.state.typed.filter((it) => it.id !== id),
      selected: this.state.selected === id ? exams[0]?.id : this.state.selected,
    });
    this.#list();
  }

  clear(): void {
    for (const work of this.#work.values()) work.abort();
    this.#work.clear();
    this.state = { exams: [], sheets: [], typed: [] };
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
