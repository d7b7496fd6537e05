import type { Destination, Routed } from '../../generated/core.js';
import { Refusal } from '../refusal.ts';
import type { OneEye } from './case/eyes.ts';
import type { Messages } from './messages/index.ts';
import type { PageName } from './pages.ts';
import type { Session } from './session.ts';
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
  refuse(refusal: Refusal): void;
}

/** Sends each file where its content belongs. Resolves to the page that should show them, if any. */
export async function takeFiles(
  coming: Promise<File[]> | File[],
  arrival: Arrival,
): Promise<PageName | undefined> {
  const { text, session, workspace, pages, page, eye } = arrival;
  const { signal } = workspace;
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

  const exams = sentTo('corvis-exam', 'keratoconus');
  const tables = sentTo('corvis-table', 'keratoconus');
  workspace.corvis.add(exams, tables);

  const isBedside = page === 'work-up' || page === 'follow-up';
  const photos = sentTo('photo', isBedside ? page : 'photo').flatMap((it) => it.files);
  const isPlaced = takePhotos(photos, arrival);
  if (photos.length > 0 && session.model.phase === 'failed') void session.prepare();

  const packs = sentTo('pack', 'models').flatMap((it) => it.files);
  if (packs.length > 0) {
    void session.shelf.install(packs);
    return 'models';
  }
  if (exams.length + tables.length >= Math.max(1, photos.length)) return 'keratoconus';
  return photos.length > 0 && !isPlaced && pages.includes('photo') ? 'photo' : undefined;
}

/** A lone photo that is brought to a bedside page goes to that page. Returns whether it did. */
function takePhotos(files: File[], { workspace, page, eye }: Arrival): boolean {
  const { case: file } = workspace;
  const isLone = files.length === 1 && (!eye || eye === file.entered.eye);
  const emptyVisit = ([0, 1] as const).find((index) => file.visits[index].photos.length === 0);
  if (isLone && page === 'follow-up' && emptyVisit !== undefined) {
    file.setVisitPhoto(emptyVisit, files[0]);
    return true;
  }
  const [added] = workspace.photos.add(files, eye);
  if (isLone && page === 'work-up') file.choosePhoto(added?.id);
  return isLone && page === 'work-up';
}
