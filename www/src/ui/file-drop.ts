import type { ReactiveController, ReactiveControllerHost } from 'lit';

import { droppedFiles } from './folders.ts';

type Host = ReactiveControllerHost & HTMLElement & { fullPage: boolean };

/** Takes the files that are dropped or pasted on an element. */
export class FileDrop implements ReactiveController {
  readonly #host: Host;
  readonly #onFiles: (files: Promise<File[]> | File[]) => void;
  #listening: AbortController | undefined;
  /** Entering a child comes before leaving its parent, so this counts and does not toggle. */
  #depth = 0;

  constructor(host: Host, onFiles: (files: Promise<File[]> | File[]) => void) {
    this.#host = host;
    this.#onFiles = onFiles;
    host.addController(this);
  }

  get isOver(): boolean {
    return this.#depth > 0;
  }

  hostConnected(): void {
    this.#listening = new AbortController();
    const { signal } = this.#listening;
    const onDrag = (
      type: 'dragenter' | 'dragover' | 'dragleave' | 'drop',
      change: number,
    ): void => {
      const listener = (event: DragEvent): void => {
        if (!event.dataTransfer?.types.includes('Files')) return;
        // A part with its own drop target has already taken them.
        const isClaimed = event.defaultPrevented;
        event.preventDefault();
        this.#depth = Math.max(0, this.#depth + change);
        this.#host.requestUpdate();
        if (type === 'drop' && !isClaimed) this.#onFiles(droppedFiles(event.dataTransfer));
      };
      this.#host.addEventListener(type, listener, { signal });
    };
    onDrag('dragenter', 1);
    onDrag('dragover', 0);
    onDrag('dragleave', -1);
    onDrag('drop', -Infinity);
    document.addEventListener('paste', (event) => this.#paste(event), { signal });
  }

  hostDisconnected(): void {
    this.#listening?.abort();
  }

  #paste(event: ClipboardEvent): void {
    const files = [...(event.clipboardData?.files ?? [])];
    const isOurs = this.#host.fullPage || event.composedPath().includes(this.#host);
    if (files.length === 0 || !isOurs) return;
    event.preventDefault();
    this.#onFiles(files);
  }
}
