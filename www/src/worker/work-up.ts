/** The calls of the bedside work-up. They need the core module alone, and never any weights. */

import type { Fingerprint } from '../../generated/core.js';
import type { WorkUpCalls } from '../work-up-protocol.ts';
import type { Handlers, Host } from './host.ts';
import { decode } from './photo-reader.ts';

export function workUpCalls(host: Host): Handlers<keyof WorkUpCalls> {
  const { core } = host.modules;

  async function isSamePhoto(signal: AbortSignal, first: Blob, second: Blob): Promise<boolean> {
    const module = await core();
    const prints: Fingerprint[] = [];
    try {
      for (const file of [first, second])
        prints.push(new module.Fingerprint(await decode(host, signal, file)));
      const [one, other] = prints as [Fingerprint, Fingerprint];
      return one.matches(other);
    } finally {
      for (const print of prints) print.free();
    }
  }

  return {
    isSamePhoto,
    scoreSigns: async (_signal, signs, percent) => (await core()).scoreSigns(signs, percent),
    parseMedication: async (_signal, text, corrections) =>
      (await core()).parseMedication(text, corrections),
    summarizeCase: async (_signal, entered) => (await core()).summarizeCase(entered),
    analyzeFollowUp: async (signal, { first, second, medication, days }) =>
      (await core()).analyzeFollowUp(await isSamePhoto(signal, first, second), medication, days),
  };
}
