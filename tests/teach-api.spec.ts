import type { Refusal } from '../www/src/kerascreen.ts';
import { drawnSet } from './support/drawn.ts';
import { expect, test } from './support/site.ts';

test('a lesson is read across workers, survives cancels, and is relabelled without reading', async ({
  host,
}) => {
  const paths = drawnSet().filter((path) => /(fungal|viral)\/.*-0\.png$/.test(path));
  const found = await host.evaluate(async (paths) => {
    const screener = await kerascreen.createScreener();
    const files = await Promise.all(
      paths.map(async (path) => ({ path, file: await blobAt(`/drawn/${path}`) })),
    );
    const first = files[0]?.file as Blob;
    files.push({ path: '12/fungal/copy.png', file: first });
    files.push({ path: '12/viral/drawn-900-0.png', file: first.slice(0, 2000) });
    const lesson = await screener.openLesson({ task: 'cause', files });
    const before = await lesson.review();

    const loaded: number[] = [];
    const cancelled = (error: Error): string => error.name;
    const reading = new AbortController();
    const stopped = await lesson
      .read({
        signal: reading.signal,
        onProgress: (it) => (loaded.push(it.loaded) > 3 ? reading.abort() : undefined),
      })
      .catch(cancelled);
    let secondsLeft: number | undefined;
    await lesson.read({
      onProgress: (it) => {
        loaded.push(it.loaded);
        secondsLeft = it.secondsLeft;
      },
    });
    const after = await lesson.review();

    const fitting = new AbortController();
    const onProgress = (): void => fitting.abort();
    const unfitted = await lesson.fit({}, { signal: fitting.signal, onProgress }).catch(cancelled);
    const { pack, card } = await lesson.fit({ mapping: { viral: 'amebic' }, title: 'Ward 4' });
    lesson.destroy();

    await screener.installPack(pack);
    const unseen = await blobAt(`/drawn/${paths[0]?.replace('-0.png', '-1.png') ?? ''}`);
    const { cause } = await screener.analyzePhoto(unseen, { activeKeratitis: true });
    return { before, after, stopped, unfitted, loaded, secondsLeft, card, cause };
  }, paths);

  expect(found.before).toMatchObject({ unread: 26, patientSource: 'names', refused: [] });
  expect([found.stopped, found.unfitted]).toEqual(['AbortError', 'AbortError']);
  // Each count is reported once, but for the one that the second read starts from.
  expect(found.loaded).toHaveLength(28);
  expect(found.secondsLeft).toBe(0);
  expect(found.after.unread).toBe(0);
  expect(found.after.duplicates).toEqual([[24, 0]]);
  expect(found.after.refused).toContainEqual(
    expect.objectContaining({ file: 25, code: 'corrupt-file' }),
  );
  expect(found.card.title).toBe('Ward 4');
  expect(found.card.classes).toMatchObject([
    { name: 'fungal', reported: true },
    { name: 'amebic', reported: true },
  ]);
  expect(found.cause?.probabilities.fungal).toBeGreaterThan(0.8);
  expect(found.cause?.cannotSee).toEqual(['bacterial', 'viral', 'non-infectious']);
  await expect.poll(() => host.workers().length).toBe(1);
});

test('teaching refuses too little data and wrong arguments before it fetches weights', async ({
  host,
}) => {
  const requests: string[] = [];
  host.context().on('request', (request) => requests.push(request.url()));
  const refusals = await host.evaluate(async () => {
    const screener = await kerascreen.createScreener();
    const files = ['BK/a.jpg', 'FK/b.jpg'].map((path) => ({ path, file: new Blob(['x']) }));
    const inputs = [
      { task: 'cause', files },
      { task: 'cause', files: [] },
      { task: 'colour', files },
      { task: 'cause', files: [new Blob()] },
    ];
    const refused = ({ code, message }: Refusal): string => `${code}: ${message}`;
    return Promise.all(inputs.map((it) => screener.teach(it as never).catch(refused)));
  });
  expect(refusals).toEqual([
    expect.stringMatching(/^too-little-data: .*at least 10 patients/),
    expect.stringMatching(/^too-little-data: There are no photos/),
    expect.stringMatching(/^bad-input: "colour" is not a task/),
    expect.stringMatching(/^bad-input: Pass the files/),
  ]);
  expect(requests.filter((url) => url.endsWith('.onnx'))).toEqual([]);
  await expect.poll(() => host.workers().length).toBe(0);
});
