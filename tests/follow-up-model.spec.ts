import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';

import type { FollowUpFinding, Refusal } from '../www/src/kerascreen.ts';
import { largestDifference } from './support/compare.ts';
import { expect, test } from './support/site.ts';
import { drawVisits, VISITS } from './support/visits.ts';

const MEDICATION = 'Moxifloxacin 0.5% q2h; 那他霉素滴眼液 每日4次';
/** A patient whose ulcer grows, and whom the lesson is not given. */
const UNSEEN = ['drawn-26-1.png', 'drawn-26-2.png'] as const;

test('a follow-up pack taught in the browser answers as the command line does', async ({
  host,
}) => {
  const paths = drawVisits(14).filter((path) => !path.startsWith('drawn-26-'));
  const found = await host.evaluate(
    async ([paths, unseen, medication]) => {
      const screener = await kerascreen.createScreener({ engine: 'cpu' });
      const at = (path: string) => blobAt(`/suite/visits/${path}`);
      const visits = {
        first: await at(unseen[0]),
        second: await at(unseen[1]),
        medication,
        days: 3,
      };
      const withoutPack = await screener.analyzeFollowUp(visits);

      const files = await Promise.all(paths.map(async (path) => ({ path, file: await at(path) })));
      const { pack, card } = await screener.teach({ task: 'follow-up', files });
      await screener.installPack(pack);
      const black = new OffscreenCanvas(224, 224);
      black.getContext('2d')?.fillRect(0, 0, 224, 224);
      return {
        card,
        withoutPack,
        pack: [...new Uint8Array(await pack.arrayBuffer())],
        finding: await screener.analyzeFollowUp(visits),
        unconfirmed: await screener.analyzeFollowUp(visits, { exclusionsConfirmed: false }),
        same: await screener.analyzeFollowUp({ ...visits, second: visits.first }),
        dark: await screener
          .analyzeFollowUp({ ...visits, second: await black.convertToBlob() })
          .catch((it: unknown) => `${(it as Refusal).code}: ${(it as Refusal).message}`),
      };
    },
    [paths, UNSEEN, MEDICATION] as const,
  );
  for (const { auc, reported } of found.card.classes) expect(reported && auc > 0.95).toBe(true);
  for (const { cause } of [found.withoutPack, found.unconfirmed, found.same])
    expect(cause).toBeNull();
  expect(found.same.mismatches).toMatchObject([{ kind: 'same-photo' }]);
  expect(found.dark).toMatch(/^poor-quality: Second visit: /);
  const cause = found.finding.cause!;
  expect(cause).toMatchObject({ verdict: 'fungal', heatMethod: 'occlusion', demonstration: false });

  writeFileSync(`${VISITS}.kspack`, Uint8Array.from(found.pack));
  const options = [
    '--pack',
    `${VISITS}.kspack`,
    '--medication',
    MEDICATION,
    '--days',
    '3',
    '--json',
  ];
  const photos = UNSEEN.map((path) => `${VISITS}/${path}`);
  const printed = execFileSync('target/debug/kerascreen', ['follow-up', ...photos, ...options]);
  const native = (JSON.parse(printed.toString()) as FollowUpFinding).cause!;
  const numbers = (it: typeof cause) => [
    it.probabilities.fungal!,
    ...it.visitHeatMaps!.flatMap((map) => map.values),
  ];
  expect(largestDifference(numbers(cause), numbers(native))).toBeLessThan(1e-3);
});
