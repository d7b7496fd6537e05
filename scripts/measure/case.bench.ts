import { simulateExam } from '../../tests/support/corvis.ts';
import { test } from '../../tests/support/site.ts';
import { median } from './report.ts';

const ROUNDS = 5;

test('Reporting on a case, saving it and opening it', async ({ host }) => {
  const { megabytes, times } = await host.evaluate(
    async ([urls, rounds]) => {
      const element = document.body.appendChild(document.createElement('kera-screen'));
      const screener = await kerascreen.createScreener();
      await element.addFiles([await blobAt(urls[0])], { eye: 'right' });
      await element.addFiles([await blobAt(urls[1])], { eye: 'left' });
      const saved = await element.saveCase();
      const times: Record<string, number[]> = {};
      const time = async (name: string, call: () => Promise<unknown>) => {
        for (let round = 0; round < rounds; round++) {
          const start = performance.now();
          await call();
          (times[name] ??= []).push(performance.now() - start);
        }
      };
      await time('The report', () => element.getReport());
      await time('The FHIR bundle', () => element.getFhir());
      await time('Saving the case', () => element.saveCase());
      await time('Opening it', () => screener.openCase(saved));
      for (const rows of [2_000, 20_000]) {
        element.newPatient();
        const table = 'A1 Time,Def. Amp. Max,CCT,Radius\n' + '7.1,1.3,440,5.3\n'.repeat(rows);
        await element.addFiles([new Blob([table])]);
        await element.getCsv();
        await time(`CSV of ${rows} eyes`, () => element.getCsv());
      }
      return { megabytes: saved.size / 1e6, times };
    },
    [[simulateExam(1).url, simulateExam(2).url], ROUNDS] as const,
  );
  console.log(`A case of two raw Corvis videos, ${megabytes.toFixed(0)} MB`);
  for (const [name, all] of Object.entries(times))
    console.log(`${name}: ${median(all).toFixed(0)} ms`);
});
