/** The calls of the bedside work-up. Only a follow-up pack makes them need any weights. */

import type { Fingerprint, FollowUpFinding, SignsScore } from '../../generated/core.js';
import type { WorkUpCalls } from '../work-up-protocol.ts';
import type { Handlers, Host } from './host.ts';
import { perPack } from './packs/per-pack.ts';
import { decode } from './formats.ts';
import { once } from './tasks.ts';

export function workUpCalls(host: Host): Handlers<keyof WorkUpCalls> {
  const { core } = host.modules;
  const published = once(async () => (await core()).SignsScore.published());
  const taught = perPack(async (pack) => (await core()).SignsScore.taught(pack));

  async function signsScore(): Promise<SignsScore> {
    const pack = await host.packs.inUse('signs');
    return pack ? taught(pack) : published();
  }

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
    scoreSigns: async (_signal, signs, percent) => (await signsScore()).score(signs, percent),
    parseMedication: async (_signal, text, corrections) =>
      (await core()).parseMedication(text, corrections),
    // A signs pack that will not open must not cost the urgent prompts. The finding names its score.
    summarizeCase: async (_signal, entered) =>
      (await core()).summarizeCase(entered, await signsScore().catch(published)),

    async analyzeFollowUp(signal, visits, exclusionsConfirmed, corrections) {
      const { analyzeFollowUp } = await core();
      const { first, second, medication, days } = visits;
      const compare = (samePhoto: boolean): FollowUpFinding =>
        analyzeFollowUp(samePhoto, medication, days, corrections);
      const pack = exclusionsConfirmed && (await host.packs.inUse('follow-up'));
      if (!pack) return compare(await isSamePhoto(signal, first, second));
      const finding = compare(false);
      const cause = await host.followUp.cause(signal, pack, visits, finding.medication.normalised);
      return cause ? { ...finding, cause } : compare(true);
    },
  };
}
