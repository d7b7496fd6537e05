import { test } from '../../tests/support/site.ts';
import { corvisTable, signsTable } from '../../tests/support/tables.ts';

for (const [task, table] of [
  ['signs', signsTable],
  ['keratoconus', corvisTable],
] as const) {
  test(`Teaching and testing ${task}`, async ({ host }) => {
    for (const rows of [200, 2000, 20_000]) {
      const [teaching, testing] = await host.evaluate(
        async ([task, text]) => {
          const screener = await kerascreen.createScreener();
          const files = [{ path: 'eyes.csv', file: new Blob([text]) }];
          const start = performance.now();
          await screener.teach({ task, files });
          const taught = performance.now();
          await screener.testPack({ pack: task === 'signs' ? 'fungal-signs' : task, files });
          screener.destroy();
          return [taught - start, performance.now() - taught].map((it) => (it / 1000).toFixed(1));
        },
        [task, table(rows, 1)] as const,
      );
      console.log(`${task}, ${rows} rows: taught in ${teaching} s, tested in ${testing} s`);
    }
  });
}
