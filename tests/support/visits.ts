/** Drawn pairs of visits, written by the command-line tool. */

import { execFileSync } from 'node:child_process';
import { readdirSync, rmSync } from 'node:fs';

export const VISITS = 'target/suite/visits';

/** Fungal ulcers grow and bacterial ones shrink. The test server has them under /suite/visits/. */
export function drawVisits(patientsPerClass: number): string[] {
  rmSync(VISITS, { recursive: true, force: true });
  const options = ['--visits', 'change', '--patients', String(patientsPerClass)];
  execFileSync('target/debug/kerascreen', ['pack', 'drawn', VISITS, ...options]);
  return readdirSync(VISITS);
}
