import type { Calls, EngineName, FromWorker, Progress, ToWorker } from '../protocol.ts';
import { Refusal } from '../refusal.ts';
import { Logbook } from './diagnostics.ts';
import { GpuAttempts } from './gpu-attempts.ts';

export interface CallOptions {
  signal?: AbortSignal;
  /** Reports the downloads that the call is waiting for, and then any frames that it reads. */
  onProgress?: (progress: Progress) => void;
}

type Start = Omit<Extract<ToWorker, { type: 'start' }>, 'type'>;

interface Pending extends CallOptions {
  message: Extract<ToWorker, { type: 'call' }>;
  startedAt: number;
  hasCrashed?: boolean;
  resolve(value: unknown): void;
  reject(reason: unknown): void;
}

/** Calls the worker, which it starts when first needed and again after a crash. */
export class Bridge {
  readonly logbook: Logbook;
  readonly #script: URL;
  readonly #start: Start;
  readonly #onEngine: (engine: EngineName) => void;
  readonly #pending = new Map<number, Pending>();
  readonly #siblings = new Set<Bridge>();
  readonly #gpuAttempts = new GpuAttempts();
  #running: { worker: Worker; loader: string } | undefined;
  #lastId = 0;
  #destroyed = false;

  constructor(script: URL, start: Start, onEngine: (engine: EngineName) => void) {
    this.logbook = new Logbook(start.engine);
    this.#script = script;
    this.#start = start;
    this.#onEngine = onEngine;
  }

  async call<Name extends keyof Calls>(
    name: Name,
    args: Parameters<Calls[Name]>,
    { signal, onProgress }: CallOptions = {},
  ): Promise<ReturnType<Calls[Name]>> {
    signal?.throwIfAborted();
    if (this.#destroyed) throw destroyed();

    const id = ++this.#lastId;
    const cancel = (): void => {
      this.#pending.get(id)?.reject(signal?.reason);
      this.#running?.worker.postMessage({ type: 'cancel', id } satisfies ToWorker);
    };
    signal?.addEventListener('abort', cancel);
    try {
      return await new Promise((resolve, reject) => {
        const message: ToWorker = { type: 'call', id, name, args };
        this.#pending.set(id, {
          message,
          startedAt: performance.now(),
          resolve,
          reject,
          onProgress,
        });
        this.#worker().postMessage(message);
      });
    } finally {
      this.#pending.delete(id);
      signal?.removeEventListener('abort', cancel);
    }
  }

  /** One more worker, on the CPU. It ends when this one does, if not before. */
  sibling(): Bridge {
    if (this.#destroyed) throw destroyed();
    for (const it of this.#siblings) if (it.#destroyed) this.#siblings.delete(it);
    const sibling = new Bridge(this.#script, { ...this.#start, engine: 'cpu' }, () => undefined);
    this.#siblings.add(sibling);
    return sibling;
  }

  get isDestroyed(): boolean {
    return this.#destroyed;
  }

  destroy(): void {
    this.#destroyed = true;
    for (const sibling of this.#siblings) sibling.destroy();
    this.#abandon(destroyed());
  }

  #worker(): Worker {
    if (this.#running) return this.#running.worker;
    // Only a blob: worker inherits the page's CSP, and can run a script from another origin.
    const source = `import ${JSON.stringify(this.#script.href)};`;
    const loader = URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
    const worker = new Worker(loader, { type: 'module', name: 'kerascreen' });
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => this.#receive(data);
    worker.onerror = (event) => {
      const advice = 'KeraScreen could not load its code. Check the connection and try again.';
      this.#abandon(
        event instanceof ErrorEvent ? Refusal.from(event) : new Refusal('download-failed', advice),
      );
    };
    const avoidsGpu = (this.logbook.engine.avoidsGpu = this.#gpuAttempts.lastOneCrashed);
    worker.postMessage({ type: 'start', ...this.#start, avoidsGpu } satisfies ToWorker);
    this.#running = { worker, loader };
    return worker;
  }

  #receive(message: FromWorker): void {
    if (message.type === 'engine') {
      this.logbook.engine.running = message.engine;
      this.#onEngine(message.engine);
      return;
    }
    if (message.type === 'gpu') {
      this.#gpuAttempts[message.isBusy ? 'begin' : 'end']();
      return;
    }
    const pending = this.#pending.get(message.id);
    if (message.type === 'progress') {
      pending?.onProgress?.(message.progress);
      return;
    }
    if (message.type === 'refusal' && message.crashed && pending && !pending.hasCrashed) {
      // Earlier calls may have used up the memory, so this one is tried in a fresh worker too.
      pending.hasCrashed = true;
      this.#restart();
      return;
    }
    this.#pending.delete(message.id);
    if (message.type === 'result') {
      if (pending)
        this.logbook.answered(pending.message.name, performance.now() - pending.startedAt);
      pending?.resolve(message.value);
      return;
    }
    if (pending) this.logbook.refused(pending.message.name);
    pending?.reject(new Refusal(message.code, message.message));
    if (message.crashed) this.#restart();
  }

  /** One bad file must not cost the others their answers. */
  #restart(): void {
    this.logbook.engine.restarts++;
    this.#stop();
    for (const { message } of this.#pending.values()) this.#worker().postMessage(message);
  }

  #abandon(reason: Refusal): void {
    this.#stop();
    for (const pending of this.#pending.values()) pending.reject(reason);
  }

  #stop(): void {
    if (!this.#running) return;
    this.#running.worker.onmessage = null;
    this.#running.worker.terminate();
    this.#gpuAttempts.end();
    URL.revokeObjectURL(this.#running.loader);
    this.#running = undefined;
  }
}

function destroyed(): Refusal {
  return new Refusal('engine-unavailable', 'This screener was destroyed. Create a new one.');
}
