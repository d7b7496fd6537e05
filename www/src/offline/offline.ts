import { type Release, Store } from '../download/store.ts';
import { hold, whileLinkIsIdle } from '../download/turns.ts';
import { pageBuild } from '../page-build.ts';
import { SITE_FOLDER, storageName } from '../site.ts';
import { sleep } from '../worker/tasks.ts';
import { latestRelease, missingFiles, storeRelease } from './latest.ts';
import { countWindows, registerWindow } from './windows.ts';

/**
 * `paused` waits for the connection, `full` for room on the device, and `outdated` for the user to
 * take the version that has been stored, which is not the one running.
 */
export type OfflinePhase = 'saving' | 'paused' | 'full' | 'outdated' | 'ready' | 'unavailable';

const RETRY_MS = 15_000;
const LOOK_AGAIN_MS = 6 * 3_600_000;

interface InstallPrompt extends Event {
  prompt(): Promise<unknown>;
}

/** Keeps the site on this device, and fetches its updates. It fires `change` as it goes. */
export class Offline extends EventTarget {
  /** Undefined until the store has been looked at. */
  phase: OfflinePhase | undefined;
  percent = 0;
  #update: { store: Store; release: Release } | undefined;
  #install: InstallPrompt | undefined;

  constructor() {
    super();
    addEventListener('beforeinstallprompt', (event) => {
      event.preventDefault();
      this.#install = event as InstallPrompt;
      this.#changed();
    });
    // Plain HTTP and some private windows have no service worker or cache.
    this.#keep().catch(() => this.#enter('unavailable'));
  }

  get canInstall(): boolean {
    return this.#install !== undefined;
  }

  /** Whether another version is stored whole, and waits for consent. */
  get hasUpdate(): boolean {
    return this.#update !== undefined;
  }

  install(): void {
    void this.#install?.prompt();
    this.#install = undefined;
    this.#changed();
  }

  /** Reloads as the new version, or says why not. Any other window might hold a case. */
  async update(hasCase: () => boolean): Promise<'inCase' | 'otherWindows' | undefined> {
    const windows = await countWindows();
    if (hasCase()) return 'inCase';
    if (windows > 1) return 'otherWindows';
    await this.#update?.store.accept(this.#update.release);
    location.reload();
    return undefined;
  }

  async #keep(): Promise<never> {
    registerWindow();
    // First, so that the worker finds the store when it starts to download.
    const store = await Store.create(SITE_FOLDER);
    const worker = await startServiceWorker();
    const accepted = await store.accepted();
    // A forced reload skips the service worker, and so may bring another version.
    if (!accepted || accepted.build === pageBuild()) await takeControl(worker);
    const isWhole = accepted && (await missingFiles(store, accepted)).length === 0;
    if (isWhole && accepted.build === pageBuild()) this.#beReady();
    else this.#enter('saving');

    for (;;) {
      try {
        await whileLinkIsIdle((signal) => this.#refresh(store, signal));
        await untilOnline(LOOK_AGAIN_MS);
      } catch (error) {
        const isFull = error instanceof DOMException && error.name === 'QuotaExceededError';
        if (this.phase !== 'ready') this.#enter(isFull ? 'full' : 'paused');
        await untilOnline(isFull ? LOOK_AGAIN_MS : RETRY_MS);
      }
    }
  }

  async #refresh(store: Store, signal: AbortSignal): Promise<void> {
    // One tab at a time, so that none prunes what another is storing.
    const release = await hold(storageName('refresh'), { signal });
    try {
      const latest = await latestRelease(store, signal);
      const accepted = await store.accepted();
      if (this.#update && !isSame(this.#update.release, latest)) this.#update = undefined;
      await store.keepOnly([...latest.files, ...(accepted?.files ?? [])]);
      await storeRelease(store, latest, ({ loaded, total }) => this.#show(loaded / total), signal);

      const isRunning = latest.build === pageBuild();
      if (isRunning && (!accepted || isSame(accepted, latest))) {
        await store.accept(latest);
        this.#beReady();
      } else {
        this.#update = { store, release: latest };
        this.#enter(this.phase === 'ready' ? 'ready' : 'outdated');
      }
    } finally {
      release();
    }
  }

  #beReady(): void {
    // Without this the browser may clear the store when the disk fills.
    if (this.phase !== 'ready') void navigator.storage.persist();
    this.#enter('ready');
  }

  #show(share: number): void {
    const percent = Math.floor(100 * share);
    if (this.phase === 'ready' || (this.phase === 'saving' && percent === this.percent)) return;
    this.percent = percent;
    this.#enter('saving');
  }

  #enter(phase: OfflinePhase): void {
    this.phase = phase;
    this.#changed();
  }

  #changed(): void {
    this.dispatchEvent(new Event('change'));
  }
}

function isSame(one: Release, other: Release): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}

async function startServiceWorker(): Promise<ServiceWorker> {
  for (;;) {
    const registration = await navigator.serviceWorker
      .register(`${SITE_FOLDER}service-worker.js`)
      .catch((error: unknown) => {
        // A TypeError is a failed download. Anything else is the browser's refusal.
        if (error instanceof TypeError) return null;
        throw error;
      });
    if (registration !== null) {
      const worker = registration.active ?? registration.waiting ?? registration.installing;
      while (worker && worker.state !== 'activated' && worker.state !== 'redundant') {
        await next(worker, 'statechange');
      }
      if (worker?.state === 'activated') return worker;
    }
    await untilOnline(RETRY_MS);
  }
}

/** The controller may at first be that of another copy, in a folder above this one. */
async function takeControl(worker: ServiceWorker): Promise<void> {
  while (navigator.serviceWorker.controller?.scriptURL !== worker.scriptURL) {
    worker.postMessage('claim');
    await next(navigator.serviceWorker, 'controllerchange');
  }
}

function next(target: EventTarget, type: string): Promise<Event> {
  return new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));
}

function untilOnline(atMostMs: number): Promise<unknown> {
  return Promise.race([next(window, 'online'), sleep(atMostMs)]);
}
