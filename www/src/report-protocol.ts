/** The calls on a patient's whole case, and on batches. */

import type { BatchInput, OpenedCase, Report, ReportRequest } from '../generated/report.js';

export interface ReportCalls {
  makeReport(request: ReportRequest): Report;
  makeFhir(request: ReportRequest): string;
  makeCsv(inputs: BatchInput[], withNames: boolean): string;
  saveCase(request: ReportRequest, files: Blob[]): Blob;
  openCase(file: Blob, now: string): Omit<OpenedCase, 'spans'> & { files: File[] };
}
