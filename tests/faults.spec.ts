/** Faults injected into the real worker and engines. A software adapter stands in for the GPU. */

import { readFileSync, writeFileSync } from 'node:fs';

import type { Page } from '@playwright/test';

import { largestDifference } from './support/compare.ts';
import { expectAnalysis, onePhoto, OUTCOME } from './support/one-photo.ts';
import { expect, patchWorker, SITE, test } from './support/site.ts';

declare const faults: { device: GPUDevice; memory: WebAssembly.Memory };

const { cases } = JSON.parse(readFileSync('target/suite/suite.json', 'utf8')) as {
  cases: { name: string; trials: { input: number[]; outputs: number[][] }[] }[];
};
const { name, trials } = cases.find(({ name }) => name.startsWith('convolution'))!;

/** Makes the adapter look real, and the clock run only while nothing is sent to it. */
function pretendFastGpu(): void {
  Object.defineProperty(GPUAdapterInfo.prototype, 'isFallbackAdapter', { get: () => false });
  let [clock, usedGpu] = [0, false];
  performance.now = () => {
    clock += usedGpu ? 1 : 1000;
    usedGpu = false;
    return clock;
  };
  // eslint-disable-next-line @typescript-eslint/unbound-method -- It is called on its device.
  const { createCommandEncoder } = GPUDevice.prototype;
  GPUDevice.prototype.createCommandEncoder = function (descriptor) {
    usedGpu = true;
    Object.assign(globalThis, { faults: { device: this } });
    return createCommandEncoder.call(this, descriptor);
  };
}

/** Loads a small network under `auto`. Returns a function that runs it, and names the engine. */
async function openNetwork(page: Page) {
  const network = await page.evaluateHandle(async (name) => {
    const screener = await kerascreen.createScreener();
    return { screener, loaded: await screener.loadNetwork(await blobAt(`/suite/${name}.onnx`)) };
  }, name);
  const run = async () => {
    const { output, engine } = await network.evaluate(async ({ loaded }, input) => {
      const output = [...(await loaded.run(new Float32Array(input)))];
      return { output, engine: loaded.engine };
    }, trials[0]!.input);
    expect(largestDifference(output, trials[0]!.outputs[0]!)).toBeLessThan(1e-3);
    return engine;
  };
  return { run, diagnostics: () => network.evaluate(({ screener }) => screener.diagnostics()) };
}

const GPU_FAULTS: Record<string, () => void> = {
  'is lost': () => faults.device.destroy(),
  'fails a readback': () => {
    GPUBuffer.prototype.mapAsync = () => Promise.reject(new DOMException('', 'AbortError'));
  },
  hangs: () => {
    GPUBuffer.prototype.mapAsync = () => new Promise(() => undefined);
    const wait = setTimeout;
    const hurried = (then: () => void, delay = 0) => wait(then, delay / 100);
    Object.assign(globalThis, { setTimeout: hurried });
  },
  'turns wrong': () => {
    GPUComputePassEncoder.prototype.dispatchWorkgroups = () => undefined;
  },
};
for (const [fault, inject] of Object.entries(GPU_FAULTS)) {
  test(`the CPU finishes the request when the GPU ${fault}`, async ({ host }) => {
    await patchWorker(host, pretendFastGpu);
    const { run } = await openNetwork(host);
    await expect.poll(run).toBe('webgpu');
    await host.workers()[0]!.evaluate(inject);
    expect([await run(), await run()]).toEqual(['cpu', 'cpu']);
  });
}

test('only a crash during a GPU attempt makes the next start avoid the GPU', async ({ host }) => {
  await patchWorker(host, () => {
    Object.defineProperty(GPUAdapterInfo.prototype, 'isFallbackAdapter', { get: () => false });
    GPUAdapter.prototype.requestDevice = () => (
      console.info('opened'),
      new Promise(() => undefined)
    );
  });
  const attempt = async () => {
    const network = await openNetwork(host);
    await expect.poll(() => host.evaluate(() => Object.keys(localStorage).join())).toContain('gpu');
    return network;
  };
  await attempt();
  await host.reload();
  expect((await (await attempt()).diagnostics()).engine.avoidsGpu).toBe(false);

  const crashed = host.waitForEvent('crash');
  void (await host.context().newCDPSession(host)).send('Page.crash').catch(() => undefined);
  await crashed;
  const next = await host.context().newPage();
  const said: string[] = [];
  next.on('console', (message) => said.push(message.text()));
  await next.goto('/');
  const { run, diagnostics } = await openNetwork(next);
  expect([await run(), (await diagnostics()).engine.avoidsGpu]).toEqual(['cpu', true]);
  await next.waitForTimeout(500);
  expect(said).not.toContain('opened');
});

test('a worker that runs out of memory is replaced, and the case is intact', async ({ page }) => {
  await patchWorker(page, () => {
    const { instantiate } = WebAssembly;
    const spy = async (bytes: BufferSource, imports?: WebAssembly.Imports) => {
      const made = await instantiate(bytes, imports);
      Object.assign(globalThis, { faults: made.instance.exports });
      return made;
    };
    WebAssembly.instantiate = spy as typeof instantiate;
  });
  await page.goto(SITE);
  await expectAnalysis(page.locator('kera-screen'));
  const [first] = page.workers();
  await first!.evaluate(() => {
    faults.memory.grow(65_536 - faults.memory.buffer.byteLength / 65_536);
  });
  // Bytes after a JPEG's end are ignored, but need room.
  const large = test.info().outputPath('large.jpg');
  writeFileSync(large, Buffer.concat([(await onePhoto(page)).buffer, Buffer.alloc(45e6)]));
  await page.locator('input[type=file]').first().setInputFiles(large);

  const answers = page
    .getByRole('article')
    .locator(`[data-verdict=${OUTCOME}], [data-refusal=${OUTCOME}]`);
  await expect(answers).toHaveCount(2);
  await expect(page.getByRole('article').locator('img')).toHaveCount(2);
  await expect.poll(() => page.workers().map((it) => it === first)).toEqual([false]);
});

test('a call that panics every worker is refused, and costs no other its answer', async ({
  host,
}) => {
  await patchWorker(host, () => {
    // What a panic in Rust raises.
    OffscreenCanvas.prototype.convertToBlob = () => {
      throw new WebAssembly.RuntimeError('unreachable');
    };
  });
  const bytes = [...(await onePhoto(host)).buffer];
  const outcomes = await host.evaluate(async (bytes) => {
    const screener = await kerascreen.createScreener();
    const photo = new Blob([new Uint8Array(bytes)]);
    const calls = await Promise.allSettled([
      screener.previewPhoto(photo),
      screener.decodePhoto(photo),
    ]);
    return [...calls.map(({ status }) => status), (await screener.diagnostics()).engine.restarts];
  }, bytes);
  expect(outcomes).toEqual(['rejected', 'fulfilled', 2]);
});
