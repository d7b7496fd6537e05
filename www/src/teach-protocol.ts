/** The worker's calls for teaching. */

import type {
  Card,
  Choices,
  Details,
  PackFinding,
  PhotoTask,
  Refusal,
  Review,
  TableTask,
} from '../generated/learn.js';

export interface TeachFile {
  /** With its folders, which may give its label, site and patient. */
  path: string;
  file: Blob;
}

export const TABLE_TASKS: readonly TableTask[] = ['signs', 'keratoconus'];

export function isTableTask(task: string): task is TableTask {
  return TABLE_TASKS.some((it) => it === task);
}

export interface Results extends Details {
  card: Card;
}

export interface Taught extends Results {
  pack: Blob;
}

/** A listed pack's id, and at most one rival. */
export interface Contest {
  pack: string;
  otherPack?: string;
  /** A table of a reader's answers. */
  reader?: Blob;
}

export interface Analysed {
  pack: string;
  file: number;
  finding: PackFinding | Refusal;
}

export interface TestReport {
  first: Results;
  /** The rival's, if there was one. */
  second: Results | null;
  comparison: Card | null;
}

/** What came of reading one of a lesson's files. */
export type Reading = [file: number, sample: Uint8Array | Refusal];

/** A worker holds one lesson at most. */
export interface TeachCalls {
  samplePhoto(file: Blob): Uint8Array;
  /** The files that `openLesson` wants, in its order. */
  tablesAmong(paths: string[]): number[];
  /** Returns the files to read. */
  openLesson(task: PhotoTask, paths: string[], tables: Blob[]): number[];
  addReadings(readings: Reading[]): undefined;
  reviewLesson(choices: Choices): Review;
  fitLesson(choices: Choices): Taught;
  fitTable(task: TableTask, files: TeachFile[], choices: Choices): Taught;
  /** Refuses a contest that cannot work. One of tables has no photo task. */
  planTest(contest: Contest): PhotoTask | undefined;
  /** The files whose samples do not hold all that this pack reads. */
  toAnalyse(pack: string, choices: Choices): number[];
  analyseWith(pack: string, file: Blob): PackFinding;
  testLesson(contest: Contest, choices: Choices, analysed: Analysed[]): TestReport;
  testTable(contest: Contest, files: TeachFile[]): TestReport;
}
