/** Times the photo model's larger network on one engine. */

import backbone from '../../../target/models/densenet121.onnx?asset';
import { Refusal } from '../refusal.ts';
import type { Handlers, Host } from './host.ts';

const WARM_UPS = 2;
const [LEAST_RUNS, MOST_RUNS] = [5, 51];
const BUDGET_MS = 2000;

export function benchmarkCalls(host: Host): Handlers<'timeEngine'> {
  return {
    async timeEngine(_signal, engine) {
      const [{ Sampling }, pack, weights] = await Promise.all([
        host.modules.core(),
        host.packs.builtIn.lesion.open(),
        host.downloads.fetch(backbone),
      ]);
      const network = Sampling.network();
      const graphs = pack.graphs(weights).slice(network, network + 1);
      const runner = await host.engines.loadToTime(engine, graphs);
      const probes = graphs.flatMap((graph) => graph.probes());

      const times: number[] = [];
      const spent = (): number => times.slice(WARM_UPS).reduce((sum, it) => sum + it, 0);
      for (
        let run = -WARM_UPS;
        run < LEAST_RUNS || (run < MOST_RUNS && spent() < BUDGET_MS);
        run++
      ) {
        const probe = times.length % probes.length;
        const start = performance.now();
        const outputs = await runner.run(0, probes[probe] as Float32Array);
        times.push(performance.now() - start);
        if (!pack.matches(network, probe, outputs)) {
          throw new Refusal(
            'engine-unavailable',
            'This engine gives wrong numbers on this device. Use another one.',
          );
        }
      }
      const warm = times.slice(WARM_UPS).sort((a, b) => a - b);
      return {
        firstMs: times[0] ?? NaN,
        medianMs: warm[warm.length >> 1] ?? NaN,
        runs: warm.length,
      };
    },
  };
}
