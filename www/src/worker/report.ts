/** The calls on a whole case. Their wasm module is fetched when the first is made. */

import type { ReportRequest } from '../../generated/report.js';
import type { ReportCalls } from '../report-protocol.ts';
import type { Handlers, Host } from './host.ts';
import { perPack } from './packs/per-pack.ts';

export function reportCalls(host: Host): Handlers<keyof ReportCalls> {
  const { core, report } = host.modules;
  const taught = perPack(async (pack) => (await core()).SignsScore.taught(pack));

  /** With the signs score that the work-up uses: the published one, unless a pack is in use and opens. */
  async function scored(request: ReportRequest): Promise<ReportRequest> {
    const signsScore = await host.packs
      .inUse('signs')
      .then(async (pack) => pack && (await taught(pack)).toJson())
      .catch(() => undefined);
    return { ...request, signsScore };
  }

  return {
    makeReport: async (_signal, request) => (await report()).makeReport(await scored(request)),
    makeFhir: async (_signal, request) => (await report()).makeFhir(await scored(request)),
    makeCsv: async (_signal, inputs, withNames) => (await report()).makeCsv(inputs, withNames),
    saveCase: async (_signal, request, files) =>
      new Blob([(await report()).caseHeader(await scored(request), files), ...files]),
    async openCase(signal, file, now) {
      const { spans, ...opened } = (await report()).openCase(file, now);
      const files = [];
      for (const [index, [start, end]] of spans.entries()) {
        signal.throwIfAborted();
        // A copy, because a slice would stop reading once the case is saved over its old file.
        const bytes = await file.slice(start, end).arrayBuffer();
        files.push(new File([bytes], opened.case.files[index]?.name ?? ''));
      }
      return { ...opened, files };
    },
  };
}
