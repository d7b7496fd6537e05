import type { Screener } from '../../api/screener.ts';
import type { Task } from '../../packs-protocol.ts';
import { Refusal } from '../../refusal.ts';

export interface Installation {
  name: string;
  outcome?: 'installed' | Refusal;
}

/** What the element must remember about packs before the pages that show them have loaded. */
export class PackShelf {
  /** Rises whenever any tab changes the packs. */
  revision = 0;
  /** The files that were last given to install. */
  installations: readonly Installation[] = [];
  /** The task that the Teach page should open on. */
  taskToTeach: Task | undefined;
  /** What was dropped on the Teach page, until that page takes it. */
  readonly filesToTeach: (Promise<File[]> | File[])[] = [];
  /** Whether the Teach page holds work that leaving would lose. */
  isTeaching = false;
  readonly #screener: Promise<Screener>;
  readonly #onChange: () => void;

  constructor(screener: Promise<Screener>, onChange: () => void) {
    this.#screener = screener;
    this.#onChange = onChange;
  }

  /** In order, so that of two packs for one task the last is in use. */
  async install(files: File[]): Promise<void> {
    const installations = files.map((file): Installation & { file: File } => ({
      name: file.name,
      file,
    }));
    this.installations = installations;
    this.#onChange();
    for (const installation of installations) {
      installation.outcome = await this.#screener
        .then((screener) => screener.installPack(installation.file))
        .then(
          () => 'installed' as const,
          (error: unknown) => Refusal.from(error),
        );
      this.#onChange();
    }
  }
}
