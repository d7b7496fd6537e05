import type { Calls } from '../protocol.ts';
import type { Bridge, CallOptions } from './bridge.ts';

/** Each worker holds the backbone and one decoded photo. */
const MAX_WORKERS = 4;
/** A worker takes about as long to start as this many photos take to read. */
const PHOTOS_WORTH_A_WORKER = 5;
const IDLE_MS = 2000;

type PhotoCall = 'analyzePhoto' | 'previewPhoto' | 'samplePhoto';

interface Job {
  name: PhotoCall;
  run(worker: Bridge): Promise<void>;
}

/**
 * Shares calls on photos between the screener's own worker and, while a batch lasts, as many more
 * as there are cores. A worker takes one call of each name at a time, so that photos are shown
 * while their analyses wait for the weights.
 */
export class Pool {
  readonly #own: Bridge;
  /** The workers that are ready, each with what it is doing. */
  readonly #workers = new Map<Bridge, Set<PhotoCall>>();
  /** Ready or not. One that could not start, as when memory is short, is not tried again. */
  readonly #added: Bridge[] = [];
  readonly #waiting: Record<PhotoCall, Set<Job>> = {
    analyzePhoto: new Set(),
    previewPhoto: new Set(),
    samplePhoto: new Set(),
  };
  #idle: ReturnType<typeof setTimeout> | undefined;

  constructor(own: Bridge) {
    this.#own = own;
    this.#workers.set(own, new Set());
  }

  async call<Name extends PhotoCall>(
    name: Name,
    args: Parameters<Calls[Name]>,
    options: CallOptions = {},
  ): Promise<ReturnType<Calls[Name]>> {
    const { signal } = options;
    signal?.throwIfAborted();
    return new Promise((resolve, reject) => {
      const withdraw = (): void => {
        this.#waiting[name].delete(job);
        reject(signal?.reason as Error);
      };
      const job: Job = {
        name,
        run(worker) {
          signal?.removeEventListener('abort', withdraw);
          return worker.call(name, args, options).then(resolve, reject);
        },
      };
      signal?.addEventListener('abort', withdraw);
      this.#waiting[name].add(job);
      this.#dispatch();
    });
  }

  #dispatch(): void {
    for (const [worker, doing] of this.#workers) {
      for (const [job] of Object.values(this.#waiting)) {
        if (!job || doing.has(job.name)) continue;
        this.#waiting[job.name].delete(job);
        doing.add(job.name);
        void job.run(worker).then(() => {
          doing.delete(job.name);
          this.#dispatch();
        });
      }
    }
    this.#grow();
    clearTimeout(this.#idle);
    const isIdle = [...this.#workers.values()].every((doing) => doing.size === 0);
    if (isIdle && this.#added.length > 0) this.#idle = setTimeout(() => this.#shrink(), IDLE_MS);
  }

  #grow(): void {
    const { chosen, running } = this.#own.logbook.engine;
    // Added workers use the CPU, and start once the weights are in the browser's cache.
    if (!running || !['auto', 'cpu'].includes(chosen) || this.#own.isDestroyed) return;
    const backlog = this.#waiting.analyzePhoto.size + this.#waiting.samplePhoto.size;
    const most = Math.min(navigator.hardwareConcurrency, MAX_WORKERS);
    while (this.#added.length + 1 < Math.min(most, backlog / PHOTOS_WORTH_A_WORKER)) {
      const worker = this.#own.sibling();
      this.#added.push(worker);
      const enlist = (): void => {
        this.#workers.set(worker, new Set());
        this.#dispatch();
      };
      worker.call('preparePhotos', []).then(enlist, () => worker.destroy());
    }
  }

  #shrink(): void {
    for (const worker of this.#added.splice(0)) {
      this.#workers.delete(worker);
      worker.destroy();
    }
  }
}
