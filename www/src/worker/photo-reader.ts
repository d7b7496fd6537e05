/** Takes a photo through the gate and the lesion model, moving tensors between Rust and the engine. */

import backbone from '../../../target/models/densenet121.onnx?asset';
import type { Pack, PhotoAnalysis, PhotoFinding, Picture } from '../../generated/core.js';
import type { EngineName, PhotoResult } from '../protocol.ts';
import { type Host, readFile } from './host.ts';
import { once, Queue } from './tasks.ts';

type Tools = Omit<Host, 'photos'>;

export class PhotoReader {
  readonly #host: Tools;
  /** So that only one decoded photo is held. */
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

  /** The cause comes from the features that the lesion model has just read. */
  analyse(
    signal: AbortSignal,
    file: Blob,
    causePack: () => Promise<Pack | undefined> | Pack | undefined,
  ): Promise<PhotoResult> {
    return this.read(signal, file, async (analysis, found) => {
      const [core, pack] = await Promise.all([this.#host.modules.core(), causePack()]);
      return { ...found, cause: pack ? core.causeOf(pack, analysis) : null };
    });
  }

  /** Lends `use` the finished analysis, which is freed afterwards. */
  read<T>(
    signal: AbortSignal,
    file: Blob,
    use: (analysis: PhotoAnalysis, found: PhotoFinding & { engine: EngineName }) => T | Promise<T>,
  ): Promise<T> {
    return this.#queue.run(async () => {
      const host = this.#host;
      const [runner, core] = await Promise.all([this.networks(), host.modules.core()]);
      const pack = await host.packs.inUse('lesion');
      let analysis = new core.PhotoAnalysis(pack, await decode(host, signal, file));
      let finding = analysis.finding();
      while (!finding) {
        const waiting = analysis;
        const outputs = await runner
          .run(waiting.network(), waiting.input())
          .catch((error: unknown) => {
            waiting.free();
            throw error;
          });
        analysis = waiting.resume(outputs);
        finding = analysis.finding();
      }
      try {
        return await use(analysis, { ...finding, engine: runner.engine });
      } finally {
        analysis.free();
      }
    });
  }
}

export async function decode(host: Tools, signal: AbortSignal, file: Blob): Promise<Picture> {
  const { Picture } = await host.modules.core();
  Picture.checkFileSize(file.size);
  const bytes = await readFile(file);
  signal.throwIfAborted();
  return Picture.decode(bytes);
}
