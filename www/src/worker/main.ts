/** The worker's entry: it answers the calls in protocol.ts. */

import type { Footage } from '../corvis-protocol.ts';
import type { FromWorker, ToWorker } from '../protocol.ts';
import { Refusal } from '../refusal.ts';
import { benchmarkCalls } from './benchmark.ts';
import { corvisCalls } from './corvis/calls.ts';
import { Downloads } from './download.ts';
import { Engines } from './engines/choose.ts';
import { exampleCalls } from './examples.ts';
import { FollowUpModels } from './follow-up.ts';
import type { Handlers, Tools } from './host.ts';
import { Modules } from './modules.ts';
import { networkCalls } from './networks.ts';
import { packCalls } from './packs/calls.ts';
import { Packs } from './packs/library.ts';
import { PhotoReader } from './photo-reader.ts';
import { photoCalls } from './photos.ts';
import { reportCalls } from './report.ts';
import { teachCalls } from './teach.ts';
import { workUpCalls } from './work-up.ts';

type Call = Extract<ToWorker, { type: 'call' }>;

const inFlight = new Map<number, AbortController>();

function post(message: FromWorker, transfer: Transferable[] = []): void {
  postMessage(message, transfer);
}

/** These move to the page, and are not copied. */
function largeBuffersOf(value: unknown): Transferable[] {
  if (value instanceof ImageData) return [value.data.buffer];
  const result = value as Partial<Footage & { footage: Footage }> | undefined;
  return (result?.footage ?? result)?.frames?.map((it) => it.buffer) ?? [];
}

function start({
  engine: choice,
  packs,
  moved,
  avoidsGpu,
}: Extract<ToWorker, { type: 'start' }>): Handlers {
  const downloads = new Downloads((progress) => {
    for (const id of inFlight.keys()) post({ type: 'progress', id, progress });
  }, moved);
  const modules = new Modules(downloads);
  const tools: Tools = {
    downloads,
    modules,
    packs: new Packs(downloads, modules, packs),
    engines: new Engines(choice, modules, {
      avoidsGpu,
      onBusy: (isBusy) => post({ type: 'gpu', isBusy }),
    }),
    announceEngine: (engine) => post({ type: 'engine', engine }),
    report(signal, progress) {
      for (const [id, call] of inFlight)
        if (call.signal === signal) post({ type: 'progress', id, progress });
    },
  };
  const photos = new PhotoReader(tools);
  const host = { ...tools, photos, followUp: new FollowUpModels({ ...tools, photos }) };
  return {
    ...photoCalls(host),
    ...networkCalls(host),
    ...corvisCalls(host),
    ...workUpCalls(host),
    ...reportCalls(host),
    ...packCalls(host),
    ...teachCalls(host),
    ...benchmarkCalls(host),
    ...exampleCalls(host),
  };
}

async function answer(handlers: Handlers, { id, name, args }: Call): Promise<void> {
  const controller = new AbortController();
  inFlight.set(id, controller);
  try {
    const handler = handlers[name] as (signal: AbortSignal, ...args: unknown[]) => Promise<unknown>;
    const value = await handler(controller.signal, ...args);
    post({ type: 'result', id, value }, largeBuffersOf(value));
  } catch (error) {
    const { code, message } = Refusal.from(error);
    post({
      type: 'refusal',
      id,
      code,
      message,
      crashed: error instanceof WebAssembly.RuntimeError,
    });
  } finally {
    inFlight.delete(id);
  }
}

let handlers: Handlers | undefined;

onmessage = ({ data }: MessageEvent<ToWorker>) => {
  if (data.type === 'start') handlers = start(data);
  else if (data.type === 'cancel') inFlight.get(data.id)?.abort();
  else if (handlers) void answer(handlers, data);
};
