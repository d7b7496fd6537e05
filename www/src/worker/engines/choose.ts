import type { Graph } from '../../../generated/core.js';
import type { EngineChoice, EngineName } from '../../protocol.ts';
import type { Modules } from '../modules.ts';
import { AutoRunner } from './auto.ts';
import { Backends } from './backends.ts';
import { crossChecked } from './cross-checked.ts';
import type { Outputs, Probe, Runner } from './runner.ts';

export interface Model {
  graphs: Graph[];
  /** Checks outputs against a pack's references. */
  matches?: (network: number, probe: number, outputs: Outputs) => boolean;
  onEngine?: (engine: EngineName) => void;
}

/** How the page guards against a GPU that crashes the tab. */
export interface CrashGuard {
  avoidsGpu: boolean | undefined;
  onBusy(isBusy: boolean): void;
}

/** Loads models on the engine that the user chose. */
export class Engines {
  readonly #choice: EngineChoice;
  readonly #modules: Modules;
  readonly #backends: Backends;
  readonly #guard: CrashGuard;
  #gpuJobs = 0;

  constructor(choice: EngineChoice, modules: Modules, guard: CrashGuard) {
    this.#guard = guard;
    this.#choice = choice;
    this.#modules = modules;
    this.#backends = new Backends(modules);
  }

  async load(model: Model): Promise<Runner> {
    const { agree, probeCount, timeToBeat } = await this.#modules.core();
    const { graphs } = model;
    switch (this.#choice) {
      case 'cpu':
        return this.#backends.cpu(graphs);
      case 'auto':
        return new AutoRunner(await this.#backends.cpu(graphs), {
          probes: () => probesOf(model),
          loadGpu: () => this.#tryGpu(graphs),
          onChange: (engine) => model.onEngine?.(engine),
          agree,
          timeToBeat,
        });
      case 'webgpu':
      case 'wonnx': {
        const gpu = await this.#backends[this.#choice](graphs);
        return crossChecked(gpu, await this.#backends.cpu(graphs), agree, probeCount());
      }
    }
  }

  /** Just that engine, unchecked. A software adapter's time would say nothing about a GPU. */
  async loadToTime(engine: EngineName, graphs: Graph[]): Promise<Runner> {
    if (engine === 'webgpu' || engine === 'wonnx') await this.#backends.requireRealGpu();
    return this.#backends[engine](graphs);
  }

  async #tryGpu(graphs: Graph[]): Promise<Runner> {
    if (this.#guard.avoidsGpu) throw new Error('the last attempt crashed the tab');
    await this.#backends.requireRealGpu();
    const gpu = await this.#guarded(() => this.#backends.webgpu(graphs));
    return { ...gpu, run: (network, input) => this.#guarded(() => gpu.run(network, input)) };
  }

  async #guarded<T>(job: () => Promise<T>): Promise<T> {
    if (this.#gpuJobs++ === 0) this.#guard.onBusy(true);
    try {
      return await job();
    } finally {
      if (--this.#gpuJobs === 0) this.#guard.onBusy(false);
    }
  }
}

function probesOf({ graphs, matches }: Model): Probe[] {
  return graphs.flatMap((graph, network) =>
    graph.probes().map((input, probe) => ({
      network,
      input,
      ...(matches && { matches: (outputs: Outputs) => matches(network, probe, outputs) }),
    })),
  );
}
