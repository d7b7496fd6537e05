import { sha256 as sha256InScript } from '@noble/hashes/sha2.js';

import { Refusal } from '../refusal.ts';
import { sleep } from '../worker/tasks.ts';
import { type Asset, DOWNLOAD_HEADERS } from './asset.ts';

/** A connection that brings nothing for this long is given up and made again. */
export const STALL_MS = 20_000;
const FIRST_PAUSE_MS = 125;
const LONGEST_PAUSE_MS = 5000;
/** Tries that bring nothing new: for a link that was working, about two minutes' worth. */
const TRIES = { dropOut: 28, other: 3 };

/** The server answered, but not with the file. */
class WrongAnswer extends Error {}

/** One file on its way. It resumes where it stopped, and is whole only once its hash is right. */
export class Transfer {
  readonly asset: Asset;
  readonly bytes: Uint8Array<ArrayBuffer>;
  /** How many of the bytes have arrived. It falls back to 0 if they prove wrong. */
  length = 0;
  headers = new Headers();
  /** Set once the browser's own cache may hold wrong bytes. */
  #distrustsCache = false;

  constructor(asset: Asset) {
    this.asset = asset;
    this.bytes = new Uint8Array(asset.size);
  }

  /** Calls `onChange` whenever `length` changes. After a refusal, it may be called again. */
  async finish(onChange: () => void, signal?: AbortSignal): Promise<void> {
    let furthest = this.length;
    let failures = 0;
    const advance = (): void => {
      if (this.length > furthest) [furthest, failures] = [this.length, 0];
      onChange();
    };
    for (;;) {
      try {
        if (this.length < this.asset.size) await this.#receive(advance, signal);
        if ((await sha256(this.bytes)) === this.asset.sha256) return;
        throw this.#discard(advance, 'it arrived damaged');
      } catch (error) {
        signal?.throwIfAborted();
        const isDropOut = furthest > 0 && !(error instanceof WrongAnswer);
        if (++failures >= TRIES[isDropOut ? 'dropOut' : 'other']) throw downloadFailed(error);
        await sleep(Math.min(FIRST_PAUSE_MS * 2 ** failures, LONGEST_PAUSE_MS), signal);
      }
    }
  }

  async #receive(onChange: () => void, signal?: AbortSignal): Promise<void> {
    const connection = new AbortController();
    const giveUp = (): void => connection.abort(new Error('the server fell silent'));
    let watchdog = setTimeout(giveUp, STALL_MS);
    try {
      const resumes = this.length > 0;
      const response = await fetch(this.asset.url, {
        headers: { ...DOWNLOAD_HEADERS, ...(resumes && { range: `bytes=${this.length}-` }) },
        cache: resumes ? 'no-store' : this.#distrustsCache ? 'reload' : 'default',
        signal: signal ? AbortSignal.any([signal, connection.signal]) : connection.signal,
      });
      const isPart = response.status === 206;
      // A part of the compressed file cannot be joined to what the browser has decompressed.
      if (response.status === 416 || (isPart && response.headers.has('content-encoding'))) {
        throw this.#discard(onChange, 'it could not be resumed');
      }
      if (response.status >= 500) throw new Error(`status ${response.status}`);
      if (!response.ok || !response.body) throw new WrongAnswer(`status ${response.status}`);
      if (!isPart) this.length = 0;
      this.headers = response.headers;
      onChange();

      const reader = response.body.getReader();
      for (let part = await reader.read(); !part.done; part = await reader.read()) {
        if (this.length + part.value.length > this.asset.size) {
          throw this.#discard(onChange, 'it is not the expected file');
        }
        this.bytes.set(part.value, this.length);
        this.length += part.value.length;
        onChange();
        clearTimeout(watchdog);
        watchdog = setTimeout(giveUp, STALL_MS);
      }
      if (this.length < this.asset.size) {
        this.#distrustsCache = true;
        throw new WrongAnswer('it was cut short');
      }
    } catch (error) {
      connection.abort();
      throw error;
    } finally {
      clearTimeout(watchdog);
    }
  }

  #discard(onChange: () => void, reason: string): WrongAnswer {
    this.length = 0;
    this.#distrustsCache = true;
    onChange();
    return new WrongAnswer(reason);
  }
}

export async function sha256(bytes: Uint8Array<ArrayBuffer>): Promise<string> {
  // Plain HTTP has no crypto.subtle, and Rust cannot check the module that it arrives in.
  const digest = isSecureContext
    ? new Uint8Array(await crypto.subtle.digest('SHA-256', bytes))
    : sha256InScript(bytes);
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

export function downloadFailed(cause: unknown): Refusal {
  const reason = cause instanceof Error ? cause.message : String(cause);
  return new Refusal(
    'download-failed',
    `A download failed (${reason}). Check the connection and try again.`,
  );
}
