/** Takes a photo through the gate and the lesion model, moving tensors between Rust and the engine. */

import backbone from '../../../target/models/densenet121.onnx?asset';
import type { Pack, PhotoAnalysis, PhotoFinding } from '../../generated/core.js';
import type { EngineName, PhotoResult } from '../protocol.ts';
import type { Outputs, Runner } from './engines/runner.ts';
import { decode } from './formats.ts';
import type { Tools } from './host.ts';
import { perPack } from './packs/per-pack.ts';
import { once, Queue } from './tasks.ts';

type Turn<T> = (read: (file: Blob) => Promise<PhotoAnalysis>, runner: Runner) => Promise<T>;

export class PhotoReader {
  readonly #host: Tools;
  /** So that few decoded photos are held. */
  readonly #queue = new Queue();

  constructor(host: Tools) {
    this.#host = host;
  }

  /** Every lesion pack runs on the built-in one's networks. */
  readonly networks = once(async () => {
    const host = this.#host;
    const [pack, weights] = await Promise.all([
      host.packs.builtIn.lesion.open(),
      host.downloads.fetch(backbone),
    ]);
    const runner = await host.engines.load({
      graphs: pack.graphs(weights),
      matches: (network, probe, outputs) => pack.matches(network, probe, outputs),
      onEngine: (engine) => host.announceEngine(engine),
    });
    host.announceEngine(runner.engine);
    return runner;
  });

  /** A taught pack's cause comes from the features that the lesion model has just read. */
  analyse(
    signal: AbortSignal,
    file: Blob,
    causePack: () => Promise<Pack | undefined> | Pack | undefined,
  ): Promise<PhotoResult> {
    return this.read(signal, file, async (analysis, found) => {
      const [core, pack] = await Promise.all([this.#host.modules.core(), causePack()]);
      const cause = pack && core.causeOf(pack, analysis, await this.ownOutputs(pack, analysis));
      return { ...found, cause: cause ?? null };
    });
  }

  /** What teaching keeps of a photo. It is always taken with the built-in gate. */
  sample(signal: AbortSignal, file: Blob): Promise<Uint8Array> {
    const take: Turn<Uint8Array> = async (read, runner) => {
      const [analysis, { Sampling }] = await Promise.all([read(file), this.#host.modules.core()]);
      const sampling = new Sampling(analysis, file.size);
      try {
        for (let input = sampling.input(); input; input = sampling.input()) {
          sampling.resume(await runner.run(Sampling.network(), input));
        }
        return sampling.sample();
      } finally {
        sampling.free();
      }
    };
    return this.turn(signal, take, () => this.#host.packs.builtIn.lesion.open());
  }

  /** Lends `use` the finished analysis, which is freed afterwards. */
  read<T>(
    signal: AbortSignal,
    file: Blob,
    use: (analysis: PhotoAnalysis, found: PhotoFinding & { engine: EngineName }) => T | Promise<T>,
  ): Promise<T> {
    return this.turn(signal, async (read, runner) => {
      const analysis = await read(file);
      return use(analysis, { ...(analysis.finding() as PhotoFinding), engine: runner.engine });
    });
  }

  /** Lets `use` read any number of photos with no other run between. They are freed afterwards. */
  turn<T>(
    signal: AbortSignal,
    use: Turn<T>,
    lesionPack = (): Promise<Pack> => this.#host.packs.inUse('lesion'),
  ): Promise<T> {
    return this.#queue.run(async () => {
      const host = this.#host;
      const [runner, core] = await Promise.all([this.networks(), host.modules.core()]);
      const pack = await lesionPack();
      const held = new Set<PhotoAnalysis>();
      const read = async (file: Blob): Promise<PhotoAnalysis> => {
        let analysis = new core.PhotoAnalysis(pack, await decode(host, signal, file));
        held.add(analysis);
        while (!analysis.finding()) {
          const outputs = await runner.run(analysis.network(), analysis.input());
          // Resuming uses it up.
          held.delete(analysis);
          analysis = analysis.resume(outputs);
          held.add(analysis);
        }
        return analysis;
      };
      try {
        return await use(read, runner);
      } finally {
        for (const analysis of held) analysis.free();
      }
    });
  }

  /** None unless the pack brings its own network. Call it within a turn. */
  async ownOutputs(pack: Pack, analysis: PhotoAnalysis): Promise<Outputs> {
    const [runner, input] = [await this.#ownNetwork(pack), pack.ownInput(analysis)];
    return runner && input ? runner.run(0, input) : [];
  }

  readonly #ownNetwork = perPack(async (pack) => {
    const graph = pack.ownGraph();
    return graph && this.#host.engines.load({ graphs: [graph], matches: pack.matches.bind(pack) });
  });
}
