import { test } from '../../tests/support/site.ts';
import { drawVisits } from '../../tests/support/visits.ts';
import { compare } from './report.ts';

const PRESCRIPTIONS = {
  'one medicine': 'Moxifloxacin 0.5% hourly',
  'a full text': 'Moxifloxacin 0.5% hourly; natamycin 5% q2h; voriconazole 200 mg bd\n'.repeat(9),
};

test('two visits to verdict and heat maps', async ({ host }) => {
  const time = await host.evaluateHandle(async (paths) => {
    const screener = await kerascreen.createScreener({ engine: 'cpu' });
    const at = (path: string) => blobAt(`/suite/visits/${path}`);
    const files = await Promise.all(paths.map(async (path) => ({ path, file: await at(path) })));
    await screener.installPack((await screener.teach({ task: 'follow-up', files })).pack);
    const [first, second] = [await at('drawn-0-1.png'), await at('drawn-0-2.png')];
    return async (medication?: string) => {
      const start = performance.now();
      if (medication) await screener.analyzeFollowUp({ first, second, medication, days: 3 });
      else for (const photo of [first, second]) await screener.analyzePhoto(photo);
      return performance.now() - start;
    };
  }, drawVisits(14));
  for (const [what, medication] of Object.entries(PRESCRIPTIONS)) {
    await compare(
      `Two visits and ${what} to verdict`,
      () => time.evaluate((time, text) => time(text), medication),
      'the lesion model alone on both photos',
      () => time.evaluate((time) => time()),
      { warmUps: 2, rounds: 7 },
    );
  }
});
