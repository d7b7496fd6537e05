import { readSetting, writeSetting } from './storage.ts';

const SETTING = 'gpu-attempt';
/** After this the browser or its driver may have been updated, and the GPU gets another chance. */
const AVOID_FOR_MS = 7 * 24 * 3_600_000;

/**
 * A GPU driver can take the whole tab down, again at every reload. So a note is stored while `auto`
 * has work on the GPU, and a note that is still there at the next start means a crash.
 */
export class GpuAttempts {
  #underWay: AbortController | undefined;

  get lastOneCrashed(): boolean {
    try {
      const { at } = JSON.parse(readSetting(SETTING) ?? '{}') as { at?: number };
      return Date.now() - (at ?? -Infinity) < AVOID_FOR_MS;
    } catch {
      return false;
    }
  }

  begin(): void {
    this.#underWay ??= new AbortController();
    addEventListener('pagehide', () => this.end(), { signal: this.#underWay.signal });
    writeSetting(SETTING, JSON.stringify({ version: 1, at: Date.now() }));
  }

  end(): void {
    if (!this.#underWay) return;
    this.#underWay.abort();
    this.#underWay = undefined;
    writeSetting(SETTING, null);
  }
}
