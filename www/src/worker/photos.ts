/** The calls on photos. They move bytes between Rust's steps and the engine. */

import backbone from '../../../target/models/densenet121.onnx?asset';
import type { Picture } from '../../generated/core.js';
import type { PhotoResult } from '../protocol.ts';
import { type Handlers, type Host, readFile } from './host.ts';
import { once, Queue } from './tasks.ts';

type PhotoCall = 'preparePhotos' | 'decodePhoto' | 'previewPhoto' | 'analyzePhoto';

const PREVIEW_QUALITY = 0.92;

export function photoCalls(host: Host): Handlers<PhotoCall> {
  // Separate, so that photos are shown while the weights download. Each holds one decoded photo.
  const [decoding, analysing] = [new Queue(), new Queue()];

  // Every lesion pack runs on the built-in one's networks.
  const loadNetworks = once(async () => {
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

  async function analyse(signal: AbortSignal, file: Blob): Promise<PhotoResult> {
    const [runner, core] = await Promise.all([loadNetworks(), host.modules.core()]);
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
    analysis.free();
    return { ...finding, engine: runner.engine, cause: null };
  }

  return {
    async preparePhotos() {
      // A pack that does not open is reported with each photo, and the engine is ready for the next.
      host.packs.inUse('lesion').catch(() => undefined);
      return (await loadNetworks()).engine;
    },

    analyzePhoto: (signal, file) => analysing.run(() => analyse(signal, file)),

    decodePhoto: (signal, file) =>
      decoding.run(async () => toImageData(await decode(host, signal, file))),

    previewPhoto: (signal, file, maxSide) =>
      decoding.run(async () => {
        const pixels = toImageData((await decode(host, signal, file)).intoShrunk(maxSide));
        const { width, height } = pixels;
        const canvas = new OffscreenCanvas(width, height);
        canvas.getContext('2d', { willReadFrequently: true })?.putImageData(pixels, 0, 0);
        const image = await canvas.convertToBlob({ type: 'image/jpeg', quality: PREVIEW_QUALITY });
        return { image, width, height };
      }),
  };
}

export async function decode(host: Host, signal: AbortSignal, file: Blob): Promise<Picture> {
  const { Picture } = await host.modules.core();
  Picture.checkFileSize(file.size);
  const bytes = await readFile(file);
  signal.throwIfAborted();
  return Picture.decode(bytes);
}

function toImageData(picture: Picture): ImageData {
  const { width } = picture;
  return new ImageData(picture.intoRgba(), width);
}
