import type { Graph, Plan } from '../../../generated/core.js';
import type { EngineName } from '../../protocol.ts';
import { Refusal } from '../../refusal.ts';
import type { Modules } from '../modules.ts';
import { once, orPanic } from '../tasks.ts';
import type { Outputs, Runner } from './runner.ts';

interface Network {
  run(input: Float32Array): Outputs | Promise<Outputs>;
  free(): void;
}

/** Loads a model's graphs on each of the four engines. */
export class Backends {
  readonly #modules: Modules;

  constructor(modules: Modules) {
    this.#modules = modules;
  }

  readonly #device = once(async () => orPanic((await this.#modules.core()).GpuDevice.open()));

  /** The tuned kernels, else rten. */
  async cpu(graphs: Graph[]): Promise<Runner> {
    const plans = planAll(graphs);
    if (plans) {
      const { CpuNetwork } = await this.#modules.core();
      return runner('cpu', graphs, CpuNetwork.together(plans), (network) => network);
    }
    return this.rten(graphs);
  }

  async rten(graphs: Graph[]): Promise<Runner> {
    const { RtenNetwork } = await this.#modules.rten();
    return runner('rten', graphs, graphs, (graph) => new RtenNetwork(graph.toOnnx()));
  }

  /** The tuned shaders, else wonnx. */
  async webgpu(graphs: Graph[]): Promise<Runner> {
    await adapter();
    const plans = planAll(graphs);
    if (!plans) return this.wonnx(graphs);
    const device = await this.#device();
    return runner('webgpu', graphs, plans, (plan) => device.load(plan));
  }

  async wonnx(graphs: Graph[]): Promise<Runner> {
    await adapter();
    const [{ WonnxNetwork }, { withShapes }] = await Promise.all([
      this.#modules.wonnx(),
      this.#modules.rten(),
    ]);
    return runner('wonnx', graphs, graphs, (graph) =>
      WonnxNetwork.load(withShapes(graph.toOnnx())),
    );
  }

  /** Rejects where there is no adapter, or one that only imitates a GPU. */
  async requireRealGpu(): Promise<void> {
    if ((await adapter()).info.isFallbackAdapter) {
      throw new Refusal(
        'engine-unavailable',
        'This browser only imitates a GPU on the processor. Choose the Auto or CPU engine.',
      );
    }
  }
}

async function runner<Source>(
  engine: EngineName,
  graphs: Graph[],
  sources: Source[],
  load: (source: Source) => Network | Promise<Network>,
): Promise<Runner> {
  const networks: Network[] = [];
  for (const source of sources) networks.push(await orPanic(Promise.resolve(load(source))));
  return {
    engine,
    async run(index, input) {
      const [graph, network] = [graphs[index], networks[index]];
      if (!graph || !network) throw new RangeError(`the model has no network ${index}`);
      // The other engines check for themselves.
      if (engine === 'wonnx') graph.checkInput(input);
      return orPanic(Promise.resolve(network.run(input)));
    },
    free() {
      for (const network of networks) network.free();
    },
  };
}

function planAll(graphs: Graph[]): Plan[] | undefined {
  const plans = graphs.flatMap((graph) => graph.plan() ?? []);
  if (plans.length === graphs.length) return plans;
  for (const plan of plans) plan.free();
  return undefined;
}

async function adapter(): Promise<GPUAdapter> {
  const found =
    'gpu' in navigator &&
    (await navigator.gpu.requestAdapter({ powerPreference: 'high-performance' }));
  if (!found) throw noGpu();
  return found;
}

function noGpu(): Refusal {
  return new Refusal(
    'engine-unavailable',
    'This browser offers no WebGPU on this device. Choose the Auto or CPU engine.',
  );
}
