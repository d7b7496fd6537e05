/** Lets what the user is waiting for have the link to itself, across tabs and workers. */

import { sleep } from '../worker/tasks.ts';

const LINK = 'kerascreen:link';
/** One download often follows another, so the link is idle only after a pause. */
const QUIET_MS = 750;

/** Stops all background downloads until `download` has ended. */
export function claimLink(download: Promise<unknown>): void {
  const ended = Promise.allSettled([download]);
  void navigator.locks.request(LINK, { mode: 'shared' }, () => {
    // Only now, or whoever hears it might find the lock still free.
    const channel = new BroadcastChannel(LINK);
    channel.postMessage('claimed');
    channel.close();
    return ended;
  });
}

/** Runs `task` while no one claims the link. A claim aborts it, and it is run again afterwards. */
export async function whileLinkIsIdle<T>(task: (signal: AbortSignal) => Promise<T>): Promise<T> {
  for (;;) {
    const turn = new AbortController();
    const channel = new BroadcastChannel(LINK);
    channel.onmessage = () => turn.abort();
    try {
      await navigator.locks.request(LINK, () => undefined);
      await sleep(QUIET_MS, turn.signal);
      return await task(turn.signal);
    } catch (error) {
      if (!turn.signal.aborted) throw error;
    } finally {
      channel.close();
    }
  }
}

/** Takes a lock, and resolves with the function that releases it. */
export function hold(name: string, options: LockOptions): Promise<() => void> {
  return new Promise((resolve, reject) => {
    navigator.locks
      .request(name, options, () => new Promise<void>((release) => resolve(release)))
      .catch(reject);
  });
}
