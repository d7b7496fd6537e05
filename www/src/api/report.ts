import type { BatchInput, Report, ReportRequest } from '../../generated/report.js';
import type { ReportCalls } from '../report-protocol.ts';
import { checkBlob, checkBlobs, checkObject } from './arguments.ts';
import type { Bridge, CallOptions } from './bridge.ts';
import type { PacksListener } from './packs.ts';
import type { Pool } from './pool.ts';
import { TeachScreener } from './teach.ts';

/** Without `now`, the time of the call. */
export type CaseRequest = Omit<ReportRequest, 'now'> & { now?: string };

/** The part of a screener that reports on a patient's whole case, and saves it. */
export class ReportScreener extends TeachScreener {
  readonly #bridge: Bridge;

  constructor(bridge: Bridge, pool: Pool, onPacks: PacksListener | undefined) {
    super(bridge, pool, onPacks);
    this.#bridge = bridge;
  }

  async makeReport(request: CaseRequest, options?: CallOptions): Promise<Report> {
    return this.#bridge.call('makeReport', [dated(request)], options);
  }

  /** A FHIR R4 Bundle, as JSON text. */
  async makeFhir(request: CaseRequest, options?: CallOptions): Promise<string> {
    return this.#bridge.call('makeFhir', [dated(request)], options);
  }

  async makeCsv(
    inputs: BatchInput[],
    options?: CallOptions & { withNames?: boolean },
  ): Promise<string> {
    return this.#bridge.call('makeCsv', [inputs, options?.withNames ?? false], options);
  }

  /** `files` are those that the case lists, in its order. */
  async saveCase(request: CaseRequest, files: Blob[], options?: CallOptions): Promise<Blob> {
    return this.#bridge.call('saveCase', [dated(request), checkBlobs(files)], options);
  }

  /** The saved inputs, readied for a follow-up today, and the findings that they had. */
  async openCase(file: Blob, options?: CallOptions): Promise<ReturnType<ReportCalls['openCase']>> {
    return this.#bridge.call('openCase', [checkBlob(file), localTime()], options);
  }
}

function dated(request: CaseRequest): ReportRequest {
  return { ...checkObject(request, 'case'), now: request.now ?? localTime() };
}

/** As 2027-01-31T09:30:00+05:30, since a visit's day is the clinic's and not Greenwich's. */
export function localTime(now = new Date()): string {
  const ahead = -60_000 * now.getTimezoneOffset();
  const clock = new Date(now.getTime() + ahead).toISOString().slice(0, 19);
  const offset = new Date(Math.abs(ahead)).toISOString().slice(11, 16);
  return `${clock}${ahead < 0 ? '-' : '+'}${offset}`;
}
