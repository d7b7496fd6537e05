import type { JSHandle, Page } from '@playwright/test';

import { largestDifference } from '../../tests/support/compare.ts';
import { DENSENET, PYTORCH_LOGITS, waves } from '../../tests/support/densenet.ts';
import { expect, test } from '../../tests/support/site.ts';
import type { EngineChoice } from '../../www/src/protocol.ts';
import { loadPeer, PEER, type Run } from './peer.ts';
import { compare, type Timed } from './report.ts';

function loadOurs(
  page: Page,
  engine: EngineChoice = 'cpu',
  model = DENSENET,
): Promise<JSHandle<Run>> {
  return page.evaluateHandle(
    async ([engine, model]): Promise<Run> => {
      const screener = await kerascreen.createScreener({ engine });
      const network = await screener.loadNetwork(await blobAt(model));
      return (input) => network.run(input);
    },
    [engine, model] as const,
  );
}

/** A time counts only if the answer is right. */
function timed(page: Page, network: JSHandle<Run>, expected = PYTORCH_LOGITS): Timed {
  return async () => {
    const { time, logits } = await network.evaluate(
      async (run, input) => {
        const start = performance.now();
        const logits = await run(input);
        return { time: performance.now() - start, logits: [...logits] };
      },
      await page.evaluateHandle(waves),
    );
    const scale = Math.max(10, ...expected.map(Math.abs));
    expect(largestDifference(logits, expected)).toBeLessThan(1e-4 * scale);
    return time;
  };
}

test('DenseNet-121 on the CPU', async ({ host, browser }) => {
  console.log(`Chromium ${browser.version()}`);
  const [ours, peer] = [await loadOurs(host), await loadPeer(host)];
  await compare('DenseNet-121, CPU, one thread', timed(host, ours), PEER, timed(host, peer));
});

for (const [name, model] of [
  ['DenseNet-169', '/models/densenet169.onnx'],
  ['ResNet-50', '/models/resnet50.onnx'],
] as const) {
  test(`${name} on the CPU`, async ({ host }) => {
    const [ours, peer] = [await loadOurs(host, 'cpu', model), await loadPeer(host, { model })];
    const input = await host.evaluateHandle(waves);
    const expected = await peer.evaluate(async (run, input) => [...(await run(input))], input);
    const time = (network: JSHandle<Run>): Timed => timed(host, network, expected);
    await compare(`${name}, CPU, one thread`, time(ours), PEER, time(peer));
  });
}

test('DenseNet-121 against two threads', async ({ host, context }) => {
  const isolated = await context.newPage();
  await isolated.route(/\/(peer\/.*)?$/, async (route) => {
    const response = await route.fetch();
    const headers = {
      ...response.headers(),
      'cross-origin-opener-policy': 'same-origin',
      'cross-origin-embedder-policy': 'require-corp',
    };
    await route.fulfill({ response, headers });
  });
  await isolated.goto('/');
  const [ours, peer] = [await loadOurs(host), await loadPeer(isolated, { threads: 2 })];
  const what = 'DenseNet-121, CPU, one thread';
  await compare(what, timed(host, ours), `${PEER} on two`, timed(isolated, peer));
});

test('DenseNet-121 from cold', async ({ browser, origin }) => {
  const coldStart =
    (load: (page: Page) => Promise<JSHandle<Run>>): Timed =>
    async () => {
      const page = await browser.newPage();
      await page.goto(origin);
      const start = performance.now();
      await timed(page, await load(page))();
      const time = performance.now() - start;
      await page.close();
      return time;
    };
  await compare('Cold start to first result', coldStart(loadOurs), PEER, coldStart(loadPeer), {
    warmUps: 0,
    rounds: 5,
  });
});

test('DenseNet-121 on a real GPU', async ({ host }) => {
  const adapter = await host.evaluate(async () => {
    const info = (await navigator.gpu.requestAdapter({ powerPreference: 'high-performance' }))
      ?.info;
    return info && !info.isFallbackAdapter ? `${info.vendor} ${info.architecture}` : undefined;
  });
  test.skip(!adapter, "a software adapter's time says nothing about a GPU");
  const what = `DenseNet-121, GPU (${adapter ?? ''})`;
  const ours = timed(host, await loadOurs(host, 'webgpu'));
  await compare(
    what,
    ours,
    `${PEER} on WebGPU`,
    timed(host, await loadPeer(host, { provider: 'webgpu' })),
  );
  await compare(what, ours, 'wonnx', timed(host, await loadOurs(host, 'wonnx')));
});
