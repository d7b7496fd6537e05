/** The drawn examples. Their packs are demonstrations, which are never among those in use. */

import amebic from '../../../models/demonstration/cause-amebic.png?asset';
import bacterial from '../../../models/demonstration/cause-bacterial.png?asset';
import fungal from '../../../models/demonstration/cause-fungal.png?asset';
import nonInfectious from '../../../models/demonstration/cause-non-infectious.png?asset';
import viral from '../../../models/demonstration/cause-viral.png?asset';
import causePack from '../../../models/demonstration/cause.kspack?asset';
import followUpPack from '../../../models/demonstration/follow-up.kspack?asset';
import visits from '../../../models/demonstration/follow-up.json';
import firstVisit from '../../../models/demonstration/follow-up-first.png?asset';
import secondVisit from '../../../models/demonstration/follow-up-second.png?asset';
import type { ExampleCalls } from '../packs-protocol.ts';
import type { Asset } from './download.ts';
import type { Handlers, Host } from './host.ts';

const DRAWN = { bacterial, fungal, viral, amebic, 'non-infectious': nonInfectious };

export function exampleCalls(host: Host): Handlers<keyof ExampleCalls> {
  const photoOf = async (asset: Asset): Promise<Blob> =>
    new Blob([await host.downloads.fetch(asset)]);

  return {
    causeExample: (signal) =>
      Promise.all(
        Object.entries(DRAWN).map(async ([drawnAs, asset]) => {
          const photo = await photoOf(asset);
          const pack = await host.packs.demonstration(causePack);
          return { drawnAs, photo, result: await host.photos.analyse(signal, photo, () => pack) };
        }),
      ),

    async followUpExample(signal) {
      const [pack, first, second, core] = await Promise.all([
        host.packs.demonstration(followUpPack),
        photoOf(firstVisit),
        photoOf(secondVisit),
        host.modules.core(),
      ]);
      const { medication, days } = visits;
      const { normalised } = core.parseMedication(medication, {});
      const cause = await host.followUp.cause(signal, pack, { first, second }, normalised);
      return { first, second, medication, days, cause };
    },
  };
}
