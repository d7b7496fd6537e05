import { version } from '../../../package.json';
import { pageBuild } from '../page-build.ts';
import type { EngineChoice, EngineName } from '../protocol.ts';

/** What a fault report needs. It is built from names of ours and numbers, never from any input. */
export interface Diagnostics {
  version: string;
  build: string | null;
  browser: string;
  cores: number;
  secureContext: boolean;
  engine: {
    chosen: EngineChoice;
    running: EngineName | null;
    restarts: number;
    avoidsGpu: boolean;
  };
  adapter: { vendor: string; architecture: string; description: string; software: boolean } | null;
  calls: Record<string, CallRecord>;
}

/** Times are from call to answer, so they include downloads and queueing. */
export interface CallRecord {
  answered: number;
  refused: number;
  firstMs?: number;
  lastMs?: number;
  fastestMs?: number;
}

/** What a screener's worker has done. */
export class Logbook {
  readonly engine: Diagnostics['engine'];
  readonly #calls: Diagnostics['calls'] = {};

  constructor(chosen: EngineChoice) {
    this.engine = { chosen, running: null, restarts: 0, avoidsGpu: false };
  }

  answered(call: string, milliseconds: number): void {
    const record = this.#record(call);
    record.answered++;
    record.lastMs = Math.round(milliseconds);
    record.firstMs ??= record.lastMs;
    record.fastestMs = Math.min(record.fastestMs ?? Infinity, record.lastMs);
  }

  refused(call: string): void {
    this.#record(call).refused++;
  }

  async read(): Promise<Diagnostics> {
    const info = await adapterInfo();
    return {
      version,
      build: pageBuild() ?? null,
      browser: navigator.userAgent,
      cores: navigator.hardwareConcurrency,
      secureContext: isSecureContext,
      engine: { ...this.engine },
      adapter: info
        ? {
            vendor: info.vendor,
            architecture: info.architecture,
            description: info.description,
            software: info.isFallbackAdapter,
          }
        : null,
      calls: structuredClone(this.#calls),
    };
  }

  #record(call: string): CallRecord {
    return (this.#calls[call] ??= { answered: 0, refused: 0 });
  }
}

async function adapterInfo(): Promise<GPUAdapterInfo | undefined> {
  if (!('gpu' in navigator)) return undefined;
  return (await navigator.gpu.requestAdapter({ powerPreference: 'high-performance' }))?.info;
}
