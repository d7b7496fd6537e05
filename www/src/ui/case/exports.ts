import type { Report } from '../../../generated/report.js';
import { type CaseRequest, localTime } from '../../api/report.ts';
import type { Screener } from '../../api/screener.ts';
import { Refusal } from '../../refusal.ts';
import type { Workspace } from '../workspace.ts';
import { batchInputs } from './batch.ts';
import { CaseRecord } from './record.ts';

export interface ExportOptions {
  /** By default, as the user has ticked. */
  withNames?: boolean;
}

/** Everything that can be made of one patient's workspace, and what of it has been saved. */
export class Exports {
  readonly record: CaseRecord;
  /** The latest report to have been made. */
  report: Report | Refusal | undefined;

  readonly #workspace: Workspace;
  readonly #screener: () => Promise<Screener>;
  readonly #onChange: () => void;
  readonly #patient: AbortSignal;
  #making: Promise<void> | undefined;
  /** The request that `report` answers. */
  #reported = '';
  #savedInputs: string | undefined;
  readonly #savedFiles = new WeakSet<File>();

  constructor(workspace: Workspace, screener: () => Promise<Screener>, onChange: () => void) {
    this.#workspace = workspace;
    this.#screener = screener;
    this.#onChange = onChange;
    this.#patient = workspace.signal;
    this.record = new CaseRecord(workspace);
  }

  get hasInputs(): boolean {
    return this.record.files.length > 0 || !isNothing(this.record.inputs);
  }

  get hasUnsaved(): boolean {
    const { inputs } = this.record;
    const isSaved = isNothing(inputs) || JSON.stringify(inputs) === this.#savedInputs;
    return !isSaved || this.#batchFiles.some((it) => !this.#savedFiles.has(it));
  }

  /** Whether `report` is of the inputs as they are now. */
  get isCurrent(): boolean {
    return this.#making === undefined;
  }

  /** Brings `report` up to date. One call is in flight at most, so fast typing queues nothing. */
  refresh(): Promise<void> {
    const request = this.record.request();
    // The signs score is no part of the request, and a pack may replace it.
    const scores = this.#workspace.cases.map((it) => it.summary?.signs.evidence);
    const key = JSON.stringify([request, scores, localTime().slice(0, 10)]);
    if (this.#making || key === this.#reported) return this.#making ?? Promise.resolve();
    this.#making = this.#screener()
      .then((it) => it.makeReport(request))
      .catch((error: unknown) => Refusal.from(error))
      .then((report) => {
        [this.report, this.#reported, this.#making] = [report, key, undefined];
        this.#onChange();
      });
    return this.#making;
  }

  retry(): void {
    this.#reported = '';
    this.#onChange();
  }

  makeReport(options?: ExportOptions): Promise<Report> {
    return this.#export((it, request) => it.makeReport(request), options);
  }

  makeFhir(options?: ExportOptions): Promise<string> {
    return this.#export((it, request) => it.makeFhir(request), options);
  }

  saveCase(options?: ExportOptions): Promise<Blob> {
    const { files } = this.record;
    return this.#export((it, request) => it.saveCase(request, files), options);
  }

  async makeCsv({ withNames = this.#workspace.withNames }: ExportOptions = {}): Promise<string> {
    const [inputs, files] = [batchInputs(this.#workspace), this.#batchFiles];
    const csv = await (await this.#screener()).makeCsv(inputs, { withNames });
    this.#checkPatient();
    for (const file of files) this.#savedFiles.add(file);
    return csv;
  }

  markSaved(): void {
    this.#savedInputs = JSON.stringify(this.record.inputs);
  }

  /** Waits until every input has its answer. */
  async settled(): Promise<void> {
    const workspace = this.#workspace;
    const isPending = (): boolean =>
      [...this.record.photos, ...workspace.photos.photos, ...workspace.corvis.state.sheets].some(
        (it) => !it.outcome,
      ) ||
      workspace.cases.some((it) => workspace.causes.isWorkingOn(it)) ||
      workspace.corvis.assessments.some(([, outcome]) => !outcome);
    while (!this.#patient.aborted && isPending()) await workspace.nextChange();
    this.#checkPatient();
  }

  get #batchFiles(): File[] {
    const { photos, exams } = this.record.outside;
    const others = [...exams.filter((it) => !it.simulated), ...this.#workspace.corvis.state.sheets];
    return [...photos.map((it) => it.file), ...others.flatMap((it) => it.files)];
  }

  async #export<T>(
    make: (screener: Screener, request: CaseRequest) => Promise<T>,
    { withNames = this.#workspace.withNames }: ExportOptions = {},
  ): Promise<T> {
    const request = { ...this.record.request(), withNames };
    const inputs = JSON.stringify(this.record.inputs);
    const made = await make(await this.#screener(), request);
    this.#checkPatient();
    this.#savedInputs = inputs;
    return made;
  }

  #checkPatient(): void {
    if (this.#patient.aborted) throw new Refusal('bad-input', 'The case was cleared meanwhile.');
  }
}

function isNothing(inputs: CaseRecord['inputs']): boolean {
  return Object.values(inputs).every((list) => list.length === 0);
}

/** It tells one export from the next, and names no one. */
export function exportName(what: string, extension: string): string {
  const [date, time = ''] = localTime().slice(0, 19).split('T');
  return `kerascreen-${what}-${date ?? ''}-${time.replaceAll(':', '')}.${extension}`;
}
