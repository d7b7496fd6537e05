const AT_A_TIME = 4;

/** The files of a drop, with those inside folders named by their paths. Call it during the event. */
export async function droppedFiles({ items, files }: DataTransfer): Promise<File[]> {
  // Asking whether an item is a folder blocks on the disk, which hundreds of photos would add up.
  if ([...files].every(({ type }) => type.startsWith('image/'))) return [...files];
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return [...files];
  return filesOf(entries);
}

/** A few at a time, because the answers to thousands of requests would arrive as one long task. */
async function filesOf(entries: FileSystemEntry[]): Promise<File[]> {
  const found: File[][] = [];
  for (let at = 0; at < entries.length; at += AT_A_TIME)
    found.push(...(await Promise.all(entries.slice(at, at + AT_A_TIME).map(filesUnder))));
  return found.flat();
}

async function filesUnder(entry: FileSystemEntry): Promise<File[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    // The path keeps apart the stills of two exams, which often have the same names.
    return [new File([file], entry.fullPath.slice(1), file)];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const children: FileSystemEntry[] = [];
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (some.length === 0) break;
    children.push(...some.filter(({ name }) => !name.startsWith('.')));
  }
  children.sort((a, b) => a.name.localeCompare(b.name, undefined, { numeric: true }));
  return filesOf(children);
}
