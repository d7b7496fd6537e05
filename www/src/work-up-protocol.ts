/** The work-up's part of protocol.ts. */

import type {
  Case,
  CaseSummary,
  Corrections,
  FollowUpFinding,
  Medication,
  Signs,
  SignsFinding,
} from '../generated/core.js';

export interface FollowUpInput {
  first: Blob;
  second: Blob;
  /** What was prescribed at the first visit. */
  medication: string;
  /** From the first visit to the second. */
  days: number;
}

export interface WorkUpCalls {
  scoreSigns(signs: Signs, localFungalPercent?: number): SignsFinding;
  parseMedication(text: string, corrections: Corrections): Medication;
  isSamePhoto(first: Blob, second: Blob): boolean;
  analyzeFollowUp(
    input: FollowUpInput,
    exclusionsConfirmed: boolean,
    corrections: Corrections,
  ): FollowUpFinding;
  summarizeCase(entered: Case): CaseSummary;
}
