import { accessibilityFaults } from './support/accessibility.ts';
import { drawnSet } from './support/drawn.ts';
import { expect, SITE, test } from './support/site.ts';

test('the benchmark page times the CPU engines, and no software GPU', async ({ page }) => {
  await page.goto(`${SITE}benchmark.html`);
  await page.getByRole('button', { name: 'Measure' }).click();
  await expect(page.locator('table')).toHaveAttribute('aria-busy', 'false', { timeout: 120_000 });
  for (const engine of ['cpu', 'rten']) {
    await expect(page.locator(`[data-engine=${engine}]`)).toContainText(/\d ms\s+\d+ runs/);
  }
  const isSoftware = (await page.getByText('(software)').count()) > 0;
  await expect(page.locator('[data-engine=webgpu]')).toContainText(
    isSoftware ? 'imitates' : 'runs',
  );
  expect(await accessibilityFaults(page)).toEqual([]);
  await expect.poll(() => page.workers().length).toBe(0);
});

test('a batch is shared among workers, answers each photo as one would, and frees them', async ({
  host,
}) => {
  let workers = 0;
  host.on('worker', () => workers++);
  const { batch, alone, cores } = await host.evaluate(
    async (paths) => {
      const screener = await kerascreen.createScreener();
      const photos = await Promise.all(paths.map((path) => blobAt(`/drawn/${path}`)));
      const probability = async (photo: Blob): Promise<number> =>
        (await screener.analyzePhoto(photo)).lesion.probability;
      const alone = [];
      for (const photo of photos) alone.push(await probability(photo));
      const repeated = Array.from({ length: 10 }, () => photos).flat();
      const batch = await Promise.all(repeated.map(probability));
      return { batch, alone, cores: navigator.hardwareConcurrency };
    },
    drawnSet().slice(0, 3),
  );
  expect(new Set(alone).size).toBe(3);
  expect(batch).toEqual(Array.from({ length: 10 }, () => alone).flat());
  expect(workers).toBe(Math.min(cores, 4));
  await expect.poll(() => host.workers().length).toBe(1);
});
