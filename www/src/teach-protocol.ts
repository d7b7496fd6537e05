/** The worker's calls for teaching. */

import type { Card, Choices, PhotoTask, Refusal, Review } from '../generated/learn.js';

export interface TeachFile {
  /** With its folders, which may give its label, site and patient. */
  path: string;
  file: Blob;
}

export interface Taught {
  pack: Blob;
  card: Card;
}

/** What came of reading one of a lesson's files. */
export type Reading = [file: number, sample: Uint8Array | Refusal];

/** A worker holds one lesson at most. */
export interface TeachCalls {
  samplePhoto(file: Blob): Uint8Array;
  /** Returns the files to read. */
  openLesson(task: PhotoTask, files: TeachFile[]): number[];
  addReadings(readings: Reading[]): undefined;
  reviewLesson(choices: Choices): Review;
  fitLesson(choices: Choices): Taught;
}
