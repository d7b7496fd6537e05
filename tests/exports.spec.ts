/** What scripts/train exports, against what PyTorch made of the same weights and tensors. */

import { readFileSync } from 'node:fs';

import type { Page } from '@playwright/test';

import { largestDifference } from './support/compare.ts';
import { expect, test } from './support/site.ts';

const EXPORTS = process.env.KERASCREEN_EXPORTS;
test.skip(!EXPORTS, 'scripts/train/check writes the exports and runs this');

/** Serves an export's folder as /export/, and returns PyTorch's results for it. */
async function open(host: Page, name: string) {
  await host.route('/export/*', (route) =>
    route.fulfill({ path: `${EXPORTS}/${name}/${route.request().url().split('/').pop()}` }),
  );
  const text = readFileSync(`${EXPORTS}/${name}/pytorch.json`, 'utf8');
  return JSON.parse(text) as { logits: number[]; gradCam: number[][] };
}

for (const name of ['fine-tuned', 'imported']) {
  test(`the ${name} network gives PyTorch's logits on the tuned engine`, async ({ host }) => {
    const expected = await open(host, name);
    const { engine, logits } = await host.evaluate(async () => {
      const screener = await kerascreen.createScreener({ engine: 'cpu' });
      const network = await screener.loadNetwork(await blobAt('/export/model.onnx'));
      const input = new Float32Array(await (await blobAt('/export/input.f32')).arrayBuffer());
      return { logits: [...(await network.run(input))], engine: network.engine };
    });
    expect(engine).toBe('cpu');
    expect(largestDifference(logits, expected.logits)).toBeLessThan(1e-3);
  });
}

test("the imported pack's heat maps are autograd's Grad-CAM, behind the gate", async ({ host }) => {
  const { gradCam } = await open(host, 'imported');
  const { cause, refusal } = await host.evaluate(async () => {
    const screener = await kerascreen.createScreener({ engine: 'cpu' });
    await screener.installPack(await blobAt('/export/model.kspack'));
    const analyse = (file: Blob) => screener.analyzePhoto(file, { activeKeratitis: true });
    const blank = new OffscreenCanvas(224, 224);
    blank.getContext('2d')?.fillRect(0, 0, 224, 224);
    return {
      cause: (await analyse(await blobAt('/export/photo.png'))).cause,
      refusal: await analyse(await blank.convertToBlob()).catch(
        (it: unknown) => (it as { code: string }).code,
      ),
    };
  });
  expect(Object.keys(cause!.probabilities)).toEqual(['bacterial', 'fungal']);
  expect(cause!.probabilities.fungal).toBeGreaterThan(0.5);
  expect(Math.max(...gradCam[2]!)).toBeGreaterThan(0.5);
  expect(largestDifference(cause!.heatMaps.bacterial!.values, gradCam[1]!)).toBeLessThan(1e-3);
  expect(largestDifference(cause!.heatMaps.fungal!.values, gradCam[2]!)).toBeLessThan(1e-3);
  expect(refusal).toBe('poor-quality');
});
