import type { PackRole } from '../../generated/core.js';
import type { Screener } from '../api/screener.ts';
import { taskOf } from '../packs-protocol.ts';
import { CorvisList } from './corvis/corvis-list.ts';
import { PhotoList } from './photo/photo-list.ts';
import { CaseFile } from './work-up/case-file.ts';

/** All the patient data in hand. It lives only in memory. */
export class Workspace {
  readonly photos: PhotoList;
  readonly corvis: CorvisList;
  readonly case: CaseFile;

  constructor(onChange: () => void) {
    this.photos = new PhotoList(onChange);
    this.corvis = new CorvisList(onChange);
    this.case = new CaseFile(this.photos, onChange);
  }

  get isEmpty(): boolean {
    const { exams, sheets } = this.corvis.state;
    return this.photos.photos.length + exams.length + sheets.length === 0 && this.case.isEmpty;
  }

  use(screener: Promise<Screener>): void {
    for (const part of [this.photos, this.case, this.corvis]) part.use(screener);
  }

  /** Clears and redoes the findings that came from the pack that had this role. */
  redo(role: PackRole): void {
    if (taskOf(role) === 'keratoconus') this.corvis.redo();
    else this.case.redo(role);
    if (role === 'lesion') this.photos.redo();
  }

  clear(): void {
    for (const part of [this.photos, this.case, this.corvis]) part.clear();
  }
}
