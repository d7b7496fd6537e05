import type { Screener } from '../../api/screener.ts';
import type { PhotoHeader, PhotoResult } from '../../protocol.ts';
import { Refusal } from '../../refusal.ts';
import type { OneEye } from '../case/eyes.ts';

export interface Shown {
  url: string;
  width: number;
  height: number;
}

export interface Photo {
  id: number;
  file: File;
  /** As a person or the host stated it. Without one, the photo is not part of the patient's case. */
  eye?: OneEye;
  /** Null once the file has proved not to be a picture. */
  shown?: Shown | null;
  header?: PhotoHeader;
  outcome?: PhotoResult | Refusal;
}

/** Whether a refusal is the network's or the engine's fault, and not the photo's. */
export function isWorthRetrying(outcome: Photo['outcome']): boolean {
  return (
    outcome instanceof Refusal && ['download-failed', 'engine-unavailable'].includes(outcome.code)
  );
}

/** The photos in hand, newest batch first, and the work of showing and analysing each. */
export class PhotoList {
  photos: readonly Photo[] = [];
  readonly #onChange: () => void;
  readonly #work = new Map<number, AbortController>();
  #screener: Promise<Screener> | undefined;
  #lastId = 0;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  /** Analyses every photo again, so that all findings come from the engine now chosen. */
  use(screener: Promise<Screener>): void {
    this.#screener = screener;
    this.redo();
  }

  redo(): void {
    for (const photo of this.photos) this.analyse(photo);
  }

  add(files: File[], eye?: OneEye): Photo[] {
    const added = files.map((file) => ({ id: ++this.#lastId, file, eye }));
    this.#set([...added, ...this.photos]);
    for (const photo of added) this.analyse(photo);
    return added;
  }

  setEye(id: number, eye: OneEye | undefined): void {
    this.#set(this.photos.map((photo) => (photo.id === id ? { ...photo, eye } : photo)));
  }

  remove({ id, shown }: Photo): void {
    this.#work.get(id)?.abort();
    this.#work.delete(id);
    if (shown) URL.revokeObjectURL(shown.url);
    this.#set(this.photos.filter((photo) => photo.id !== id));
  }

  clear(): void {
    for (const photo of this.photos) this.remove(photo);
  }

  retryFailed(): void {
    for (const photo of this.photos) if (isWorthRetrying(photo.outcome)) this.analyse(photo);
  }

  analyse({ id, file, shown, outcome }: Photo): void {
    const screener = this.#screener;
    if (!screener) return;
    this.#work.get(id)?.abort();
    const work = new AbortController();
    this.#work.set(id, work);
    const { signal } = work;
    const update = (change: () => Partial<Photo>): void => {
      if (signal.aborted) return;
      this.#set(this.photos.map((photo) => (photo.id === id ? { ...photo, ...change() } : photo)));
    };

    if (outcome) update(() => ({ outcome: undefined }));
    if (!shown) {
      screener
        .then((it) => it.previewPhoto(file, { signal }))
        .then(({ image, width, height, ...header }) =>
          update(() => ({ shown: { url: URL.createObjectURL(image), width, height }, header })),
        )
        // The analysis gives the reason.
        .catch(() => update(() => ({ shown: null })));
    }
    void screener
      .then((it) => it.analyzePhoto(file, { signal }))
      .catch((error: unknown) => Refusal.from(error))
      .then((result) => update(() => ({ outcome: result })));
  }

  #set(photos: Photo[]): void {
    this.photos = photos;
    this.#onChange();
  }
}
