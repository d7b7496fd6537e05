/** The rules for choosing an engine, on stand-in engines, since CI has no real GPU. */

import { setTimeout as sleep } from 'node:timers/promises';

import { expect, test } from '@playwright/test';

import type { EngineName } from '../www/src/protocol.ts';
import { Refusal } from '../www/src/refusal.ts';
import { AutoRunner } from '../www/src/worker/engines/auto.ts';
import { crossChecked } from '../www/src/worker/engines/cross-checked.ts';
import type { Agree, Probe, Runner } from '../www/src/worker/engines/runner.ts';

type Compute = (value: number, run: number) => number | Promise<number>;

const double: Compute = (value) => 2 * value;
const agree: Agree = (actual, expected) => actual[0]![0] === expected[0]![0];

function fake(engine: EngineName, compute: Compute): Runner & { runs: number; freed: boolean } {
  return {
    engine,
    runs: 0,
    freed: false,
    async run(_network, input) {
      return [Float32Array.of(await compute(input[0]!, this.runs++))];
    },
    free() {
      this.freed = true;
    },
  };
}

const ask = async (runner: Runner, value: number) =>
  (await runner.run(0, Float32Array.of(value)))[0]![0];

/** The time to beat is set, not measured, so that no test depends on this machine's speed. */
function auto(gpu: Promise<Runner>, { timeToBeat = 60_000, cpu = double, hasPack = false } = {}) {
  const changes: EngineName[] = [];
  const probe = (value: number): Probe => ({
    network: 0,
    input: Float32Array.of(value),
    ...(hasPack && { matches: (outputs) => outputs[0]![0] === 2 * value }),
  });
  const runner = new AutoRunner(fake('cpu', cpu), {
    probes: () => [probe(1), probe(2)],
    loadGpu: () => gpu,
    agree,
    timeToBeat: () => timeToBeat,
    onChange: (engine) => changes.push(engine),
  });
  return { runner, changes };
}

test('auto answers on the CPU while the GPU is still loading', async () => {
  const { runner } = auto(new Promise(() => undefined));
  expect(await ask(runner, 5)).toBe(10);
  expect(runner.engine).toBe('cpu');
});

test('auto moves to a GPU that is right and faster', async () => {
  const gpu = fake('webgpu', double);
  const { runner, changes } = auto(Promise.resolve(gpu));
  await runner.chosen;
  const runs = gpu.runs;
  expect(await ask(runner, 5)).toBe(10);
  expect([changes, gpu.runs]).toEqual([['webgpu'], runs + 2]);
});

const BAD_GPUS: Record<string, [Compute, number?]> = {
  'is wrong': [() => 0],
  'repeats its first answer': [() => 2],
  'turns wrong while it is timed': [(value, run) => (run < 3 ? 2 * value : 0)],
  throws: [() => Promise.reject(new Error('device lost'))],
  'is slower': [(value) => sleep(20, 2 * value), 1],
};
for (const [fault, [compute, timeToBeat]] of Object.entries(BAD_GPUS)) {
  test(`auto stays on the CPU if the GPU ${fault}`, async () => {
    const gpu = fake('webgpu', compute);
    const { runner, changes } = auto(Promise.resolve(gpu), { timeToBeat });
    await runner.chosen;
    expect([await ask(runner, 5), changes, gpu.freed]).toEqual([10, [], true]);
  });
}

test('auto finishes a request on the CPU when the GPU fails, but not for a bad input', async () => {
  const failures = new Map([
    [4, new Refusal('bad-input', 'too short')],
    [5, new Error('device lost')],
  ]);
  const gpu = fake('webgpu', (value) =>
    failures.has(value) ? Promise.reject(failures.get(value)!) : 2 * value,
  );
  const { runner, changes } = auto(Promise.resolve(gpu));
  await runner.chosen;
  await expect(ask(runner, 4)).rejects.toThrow('too short');
  expect(runner.engine).toBe('webgpu');
  expect(await ask(runner, 5)).toBe(10);
  expect(changes).toEqual(['webgpu', 'cpu']);
});

test("auto drops a CPU that misses the pack's references", async () => {
  const wrong = { cpu: () => 0, hasPack: true, timeToBeat: 0 };
  const withGpu = auto(Promise.resolve(fake('webgpu', double)), wrong).runner;
  const without = auto(Promise.resolve(fake('webgpu', () => 0)), wrong).runner;
  await Promise.all([withGpu.chosen, without.chosen]);
  expect(await ask(withGpu, 5)).toBe(10);
  await expect(ask(without, 5)).rejects.toMatchObject({ code: 'engine-unavailable' });
});

test('a forced GPU is checked on two different inputs, and ends at one disagreement', async () => {
  const cpu = fake('cpu', double);
  const sound = crossChecked(fake('wonnx', double), cpu, agree, 2);
  for (const value of [1, 1, 2, 3]) expect(await ask(sound, value)).toBe(2 * value);
  expect(cpu.runs).toBe(2);

  const stuck = crossChecked(
    fake('wonnx', () => 2),
    cpu,
    agree,
    2,
  );
  expect(await ask(stuck, 1)).toBe(2);
  for (const value of [2, 3, 1]) {
    await expect(ask(stuck, value)).rejects.toMatchObject({ code: 'engine-unavailable' });
  }
});
