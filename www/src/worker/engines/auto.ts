import type { EngineName } from '../../protocol.ts';
import { Refusal } from '../../refusal.ts';
import { Queue, sleep } from '../tasks.ts';
import type { Agree, Outputs, Probe, Runner } from './runner.ts';

export interface Trial {
  probes(): Probe[];
  /** Rejects where there is no real GPU. */
  loadGpu(): Promise<Runner>;
  agree: Agree;
  timeToBeat(cpuTimes: Float64Array): number;
  onChange(engine: EngineName): void;
}

type Check = Required<Probe>;

const TIMED_ROUNDS = 2;
/** On the GPU, a request costs its own run and that of a probe. */
const GPU_RUNS_A_REQUEST = 2;
const HUNG_AFTER_MS = 30_000;

/**
 * Answers on the CPU from the start. Between requests it tries the GPU, and moves there if the GPU
 * is right on every probe and faster. If the GPU ever fails, hangs or turns wrong, the CPU finishes
 * that request and takes all later ones.
 */
export class AutoRunner implements Runner {
  /** Resolves when the engine has been chosen. */
  readonly chosen: Promise<void>;
  readonly #cpu: Runner;
  readonly #trial: Trial;
  readonly #queue = new Queue();
  readonly #checks: Check[] = [];
  #gpu: Runner | undefined;
  #cpuIsWrong = false;
  #freed = false;

  constructor(cpu: Runner, trial: Trial) {
    this.#cpu = cpu;
    this.#trial = trial;
    // Whatever stops the trial, the CPU carries on.
    this.chosen = this.#choose().catch(() => undefined);
  }

  get engine(): EngineName {
    return (this.#gpu ?? this.#cpu).engine;
  }

  run(network: number, input: Float32Array): Promise<Outputs> {
    return this.#queue.run(async () => {
      try {
        if (this.#gpu) return await unlessHung(this.#runChecked(this.#gpu, network, input));
      } catch (error) {
        if (Refusal.from(error).code === 'bad-input') throw error;
        this.#use(undefined);
      }
      if (this.#cpuIsWrong) {
        throw new Refusal(
          'engine-unavailable',
          'This browser computes wrong results on a known input. Update it, or use another device.',
        );
      }
      return this.#cpu.run(network, input);
    });
  }

  free(): void {
    this.#freed = true;
    this.#cpu.free();
    if (this.#gpu) release(this.#gpu);
  }

  /** A GPU can turn wrong with no error, so an answer counts only if a probe after it is right. */
  async #runChecked(gpu: Runner, network: number, input: Float32Array): Promise<Outputs> {
    const outputs = await gpu.run(network, input);
    // The probes take turns, so that repeating the last output does not pass.
    const index = this.#checks.findIndex((check) => check.network === network);
    const check = this.#checks.splice(index, 1);
    this.#checks.push(...check);
    if (!(await passes(gpu, check))) throw new Error('the GPU has turned wrong');
    return outputs;
  }

  async #choose(): Promise<void> {
    // A request that was waiting for the model goes first.
    await sleep(0);
    const checks = this.#checks;
    for (const probe of this.#trial.probes()) {
      const expected = await this.#betweenRequests(() => this.#cpu.run(probe.network, probe.input));
      if (probe.matches?.(expected) === false) this.#cpuIsWrong = true;
      checks.push({ matches: (outputs) => this.#trial.agree(outputs, expected), ...probe });
    }

    const gpu = await this.#trial.loadGpu();
    try {
      // A first run may spend seconds compiling shaders, so no request waits behind it.
      const isRight = await passes(gpu, checks);
      if (isRight && (this.#cpuIsWrong || (await this.#isFaster(gpu, checks)))) {
        // The pause lets the request before it read which engine ran.
        await this.#queue.run(() => sleep(0).then(() => this.#use(gpu)));
      }
    } finally {
      if (this.#gpu !== gpu) release(gpu);
    }
  }

  async #isFaster(gpu: Runner, checks: Check[]): Promise<boolean> {
    const cpuTimes = new Float64Array(TIMED_ROUNDS);
    for (let round = 0; round < TIMED_ROUNDS; round++) {
      for (const check of checks) {
        const time = await this.#betweenRequests(() => timeOf(this.#cpu, [check]));
        cpuTimes[round] = (cpuTimes[round] ?? 0) + time;
      }
    }
    const limit = this.#trial.timeToBeat(cpuTimes) / GPU_RUNS_A_REQUEST;
    for (let round = 0; round < TIMED_ROUNDS; round++) {
      const timing = timeOf(gpu, checks);
      // Requests wait only until the GPU has lost, even if it hangs.
      await this.#queue.run(() => Promise.race([timing, sleep(limit)]));
      const time = await timing;
      if (time < limit) return true;
      if (time === Infinity) break;
    }
    return false;
  }

  async #betweenRequests<T>(task: () => Promise<T>): Promise<T> {
    await sleep(0);
    return this.#queue.run(task);
  }

  #use(gpu: Runner | undefined): void {
    if (this.#freed) return;
    if (this.#gpu) release(this.#gpu);
    this.#gpu = gpu;
    this.#trial.onChange(this.engine);
  }
}

function unlessHung<T>(work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error('the GPU has hung')), HUNG_AFTER_MS);
    work.finally(() => clearTimeout(timer)).then(resolve, reject);
  });
}

async function passes(runner: Runner, checks: Check[]): Promise<boolean> {
  for (const check of checks) {
    if (!check.matches(await runner.run(check.network, check.input))) return false;
  }
  return true;
}

/** Milliseconds spent running. A wrong answer takes for ever. */
async function timeOf(runner: Runner, checks: Check[]): Promise<number> {
  let total = 0;
  for (const check of checks) {
    const start = performance.now();
    const outputs = await runner.run(check.network, check.input);
    total += performance.now() - start;
    if (!check.matches(outputs)) return Infinity;
  }
  return total;
}

function release(gpu: Runner): void {
  try {
    gpu.free();
  } catch {
    // A network that panicked mid-run is still borrowed, and goes with the worker.
  }
}
