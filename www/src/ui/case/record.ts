import type { Keratoconus } from '../../../generated/core.js';
import type {
  CaseExam,
  ExamOutcome,
  FileId,
  PatientCase,
  PhotoOutcome,
  SavedFindings,
  WorkUp,
} from '../../../generated/report.js';
import type { CaseRequest } from '../../api/report.ts';
import type { Screener } from '../../api/screener.ts';
import { Refusal } from '../../refusal.ts';
import type { Exam } from '../corvis/corvis-list.ts';
import type { Photo } from '../photo/photo-list.ts';
import { entriesOf } from '../work-up/case-file.ts';
import type { Workspace } from '../workspace.ts';
import type { OneEye } from './eyes.ts';

type Opened = Awaited<ReturnType<Screener['openCase']>>;

/** The workspace as the plain data that Rust reports on and saves, and back again. */
export class CaseRecord {
  /** What the case's file held, if it came from one. */
  saved: SavedFindings | undefined;
  readonly #workspace: Workspace;
  readonly #ids = new WeakMap<File, FileId>();
  #lastId = 0;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  idOf(file: File): FileId {
    const id = this.#ids.get(file) ?? ++this.#lastId;
    this.#ids.set(file, id);
    return id;
  }

  /** The case's photos on the Photo tab: those with an eye, and one that a work-up without one uses. */
  get #listed(): Photo[] {
    const { photos, cases } = this.#workspace;
    const used = cases.map((it) => it.photo);
    return photos.photos.filter((it) => it.eye ?? used.includes(it));
  }

  /** The visits' photos come first. */
  get photos(): Photo[] {
    const visits = this.#workspace.cases.flatMap((it) => it.visits);
    return [...visits.flatMap((it) => it.photos), ...this.#listed];
  }

  get files(): File[] {
    const exams = this.#workspace.corvis.state.exams.filter((it) => it.eye);
    return [...new Set([...this.photos.map((it) => it.file), ...exams.flatMap((it) => it.files)])];
  }

  /** The photos and exams that are not part of the case. */
  get outside(): { photos: Photo[]; exams: Exam[] } {
    const { photos, corvis } = this.#workspace;
    const inCase = new Set(this.photos.map((it) => it.file));
    return {
      photos: photos.photos.filter((it) => !inCase.has(it.file)),
      exams: corvis.state.exams.filter((it) => !it.eye),
    };
  }

  request(): CaseRequest {
    const { cases, causes, corvis, reference, withNames } = this.#workspace;
    const idOf = (photo: Photo | undefined): FileId | undefined => photo && this.idOf(photo.file);
    const begun = cases.filter((it) => !it.isEmpty || (!it.eye && it.photo));
    const workUps = begun.map((file): WorkUp => {
      // Brings what is derived in `entered` up to date.
      void file.refresh();
      const [firstPhoto, secondPhoto] = file.visits.map((it) => idOf(it.photos[0]));
      return { entered: file.entered, photo: idOf(file.photo), firstPhoto, secondPhoto };
    });
    const assessed = corvis.assessments.filter(([exam]) => exam.eye);
    const exams = assessed.map(([exam]): CaseExam => ({
      eye: exam.eye as OneEye,
      history: exam.history,
      files: exam.files.map((it) => this.idOf(it)),
      ...('values' in exam
        ? { name: '', values: exam.values, scale: undefined, simulated: false }
        : { name: exam.name, values: {}, scale: exam.scale, simulated: exam.simulated ?? false }),
    }));
    return {
      case: {
        reference,
        workUps,
        photos: this.#listed.map(({ file, eye }) => ({ file: this.idOf(file), eye })),
        exams,
        files: this.files.map((file) => ({ id: this.idOf(file), name: file.name })),
      },
      photos: this.photos
        .filter((it) => it.outcome)
        .map((it) => ({ ...photoOutcome(it), file: this.idOf(it.file) })),
      exams: assessed.map(([, outcome]) => examOutcome(outcome)),
      awaitsCause: cases.some((it) => causes.isWorkingOn(it)),
      saved: this.saved,
      withNames,
    };
  }

  /** What the user brought or entered, and so would lose. Simulated exams cost nothing to make again. */
  get inputs(): Omit<PatientCase, 'files' | 'reference'> {
    const { workUps, photos, exams } = this.request().case;
    return {
      workUps: workUps.map((it) => ({ ...it, entered: entriesOf(it.entered) })),
      photos,
      exams: exams.filter((it) => !it.simulated),
    };
  }

  /** Fills an empty workspace. Every finding is then worked out again from its input. */
  restore({ case: saved, saved: findings, files }: Opened): void {
    const workspace = this.#workspace;
    const byId = new Map<FileId | undefined, File | undefined>();
    for (const [index, { id }] of saved.files.entries()) {
      byId.set(id, files[index]);
      this.#ids.set(files[index] as File, id);
      this.#lastId = Math.max(this.#lastId, id);
    }
    const filesOf = (ids: FileId[]): File[] => ids.flatMap((id) => byId.get(id) ?? []);
    this.saved = findings;
    workspace.set({ reference: saved.reference });

    for (const { file, eye } of saved.photos.toReversed())
      workspace.photos.add(filesOf([file]), eye as OneEye | undefined);
    for (const { entered, photo, firstPhoto, secondPhoto } of saved.workUps.toReversed()) {
      if (entered.eye) workspace.showEye(entered.eye as OneEye);
      const { case: file } = workspace;
      file.setVisitPhoto(0, byId.get(firstPhoto));
      file.setVisitPhoto(1, byId.get(secondPhoto));
      if (file.photos.length > 0)
        file.choosePhoto(file.photos.find((it) => it.file === byId.get(photo))?.id);
      file.set(entriesOf(entered));
    }
    for (const { files: ids, values, ...rest } of saved.exams) {
      const exam = { ...rest, eye: rest.eye as OneEye };
      if (ids.length === 0) workspace.corvis.setTyped({ ...exam, values });
      else workspace.corvis.add([{ ...exam, files: filesOf(ids) }], []);
    }
  }
}

export function photoOutcome({ outcome }: Photo): PhotoOutcome {
  if (outcome instanceof Refusal) return { refusal: plain(outcome) };
  return { found: outcome && [outcome.lesion, outcome.evidence] };
}

export function examOutcome(outcome: Keratoconus | Refusal | undefined): ExamOutcome {
  return outcome instanceof Refusal ? { refusal: plain(outcome) } : { found: outcome };
}

/** An `Error` loses its code on the way to the worker. */
function plain({ code, message }: Refusal): Pick<Refusal, 'code' | 'message'> {
  return { code, message };
}
