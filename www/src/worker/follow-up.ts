/** Runs the two-visit model. */

import bert from '../../../target/models/bert-tiny.onnx?asset';
import type { Encoder, FollowUpCause, Pack, PhotoAnalysis } from '../../generated/core.js';
import { Refusal } from '../refusal.ts';
import type { Outputs } from './engines/runner.ts';
import type { Host } from './host.ts';
import { perPack } from './packs/per-pack.ts';
import { once } from './tasks.ts';

export class FollowUpModels {
  readonly #host: Omit<Host, 'followUp'>;

  constructor(host: Omit<Host, 'followUp'>) {
    this.#host = host;
  }

  /** The small BERT of every taught pack. */
  readonly sharedEncoder = once(() => this.#load(this.#host.downloads.fetch(bert)));

  readonly #encoder = perPack((pack) => {
    const own = pack.ownEncoder();
    return own ? this.#load(own) : this.sharedEncoder();
  });

  /** `normalised` is that of the first prescription. Null if both files are the same photo. */
  async cause(
    signal: AbortSignal,
    pack: Pack,
    { first, second }: { first: Blob; second: Blob },
    normalised: string,
  ): Promise<FollowUpCause | null> {
    const { photos, modules } = this.#host;
    const [core, encoder] = await Promise.all([
      modules.core(),
      this.#encoder(pack),
      photos.networks(),
    ]);
    return photos.turn(signal, async (read) => {
      const visit = async (file: Blob, name: string): Promise<[PhotoAnalysis, Outputs]> => {
        const analysis = await read(file).catch((error: unknown) => {
          if (error instanceof WebAssembly.RuntimeError) throw error;
          const { code, message } = Refusal.from(error);
          throw new Refusal(code, `${name}: ${message}`);
        });
        return [analysis, await photos.ownOutputs(pack, analysis)];
      };
      const [before, after] = [
        await visit(first, 'First visit'),
        await visit(second, 'Second visit'),
      ];
      signal.throwIfAborted();
      return core.followUpCause(pack, ...before, ...after, normalised, encoder) ?? null;
    });
  }

  async #load(onnx: Uint8Array | Promise<Uint8Array>): Promise<Encoder> {
    const [{ Bert }, bytes] = await Promise.all([this.#host.modules.rten(), onnx]);
    return new Bert(bytes);
  }
}
