import type { Destination, Routed } from '../../generated/core.js';
import { Refusal } from '../refusal.ts';
import type { OneEye } from './case/eyes.ts';
import type { Messages } from './messages/index.ts';
import type { PageName } from './pages.ts';
import type { Session } from './session.ts';
import type { CaseFile, VisitIndex } from './work-up/case-file.ts';
import type { Workspace } from './workspace.ts';

/** What files need of the element that they arrive at. */
export interface Arrival {
  text: Messages;
  session: Session;
  workspace: Workspace;
  pages: readonly PageName[];
  /** The page that was open when they came. */
  page: PageName;
  /** Only ever what a person or the host stated. */
  eye?: OneEye;
  /** The visit that they were brought to, if one. */
  visit?: VisitIndex;
  refuse(refusal: Refusal): void;
  /** Clears the patient in hand, unless the user wants to keep them. Resolves to whether it did. */
  makeRoom(): Promise<boolean>;
}

/** Sends each file where its content belongs. Resolves to the page that should show them, if any. */
export async function takeFiles(
  coming: Promise<File[]> | File[],
  arrival: Arrival,
): Promise<PageName | undefined> {
  const { text, session, workspace, pages, page, eye } = arrival;
  const { signal, case: workUp } = workspace;
  const files = await Promise.resolve(coming).catch(() => []);
  const routed = await session.screener
    .then((it) => it.routeFiles(files))
    // If nothing can run, the photo panel says why.
    .catch(() => files.map(({ name }, index): Routed => ({ to: 'photo', name, files: [index] })));
  if (signal.aborted) return undefined;
  if (routed.length === 0) arrival.refuse(new Refusal('bad-input', text.intake.noFiles));

  const groups = routed.map((it) => ({
    ...it,
    eye,
    files: it.files.flatMap((index) => files[index] ?? []),
  }));
  const sentTo = (to: Destination, shownOn: PageName): typeof groups => {
    const sent = groups.filter((it) => it.to === to);
    if (sent.length === 0 || pages.includes(shownOn)) return sent;
    arrival.refuse(new Refusal('bad-input', text.intake.notOffered(text.pages[shownOn])));
    return [];
  };

  const [saved, ...otherCases] = groups.filter((it) => it.to === 'case').flatMap((it) => it.files);
  if (saved) {
    const opened =
      otherCases.length > 0
        ? new Refusal('bad-input', text.intake.manyCases)
        : await openCase(saved, arrival);
    if (opened instanceof Refusal) arrival.refuse(opened);
    // What came with a case is that patient's, and must not join another.
    if (!opened || opened instanceof Refusal) return undefined;
    const others = groups.filter((it) => it.to !== 'case').flatMap((it) => it.files);
    if (others.length > 0) await takeFiles(others, { ...arrival, page: 'home' });
    return opened;
  }

  const exams = sentTo('corvis-exam', 'keratoconus');
  const tables = sentTo('corvis-table', 'keratoconus');
  workspace.corvis.add(exams, tables);

  const isBedside = page === 'work-up' || page === 'follow-up';
  const photos = sentTo('photo', isBedside ? page : 'photo').flatMap((it) => it.files);
  const isPlaced = takePhotos(photos, workUp, arrival);
  if (photos.length > 0 && session.model.phase === 'failed') void session.prepare();

  const packs = sentTo('pack', 'models').flatMap((it) => it.files);
  if (packs.length > 0) {
    void session.shelf.install(packs);
    return 'models';
  }
  if (exams.length + tables.length >= Math.max(1, photos.length)) return 'keratoconus';
  return photos.length > 0 && !isPlaced && pages.includes('photo') ? 'photo' : undefined;
}

/** Resolves to the page to carry on from. The patient in hand stays until the file has proved sound. */
async function openCase(file: File, arrival: Arrival): Promise<PageName | Refusal | undefined> {
  const { text, session, workspace, pages } = arrival;
  const { signal } = workspace;
  const opened = await session.screener
    .then((it) => it.openCase(file, { signal }))
    .catch((error: unknown) => Refusal.from(error));
  if (signal.aborted) return undefined;
  if (opened instanceof Refusal) return opened;
  if (!(await arrival.makeRoom())) return new Refusal('bad-input', text.intake.caseKept);

  workspace.exports.record.restore(opened);
  workspace.exports.markSaved();
  const wanted: PageName[] =
    opened.case.workUps.length > 0 ? ['follow-up', 'work-up'] : ['keratoconus'];
  return [...wanted, 'report' as const].find((it) => pages.includes(it)) ?? pages[0];
}

/** Photos that are plainly meant for the work-up on show go to it. Returns whether they did. */
function takePhotos(files: File[], workUp: CaseFile, arrival: Arrival): boolean {
  const { workspace, page, eye, visit } = arrival;
  const [first, second, ...more] = files;
  const isForIt = first && workspace.cases.includes(workUp) && (!eye || eye === workUp.eye);
  if (isForIt && page === 'follow-up' && more.length === 0) {
    const empty = ([0, 1] as const).find((index) => workUp.visits[index].photos.length === 0);
    const wanted = visit ?? (second ? undefined : empty);
    if (wanted !== undefined) {
      workUp.setVisitPhoto(second ? 0 : wanted, first);
      if (second) workUp.setVisitPhoto(1, second);
      return true;
    }
  }
  const [added] = workspace.photos.add(files, eye);
  if (!isForIt || second || page !== 'work-up') return false;
  workUp.choosePhoto(added?.id);
  return true;
}
