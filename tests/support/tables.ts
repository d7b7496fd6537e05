/** Drawn tables, in which the right answer is planted. */

function draws(seed: number): () => number {
  let state = seed;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}

const table = (header: string, rows: number, row: (index: number) => unknown[]): string =>
  [header, ...Array.from({ length: rows }, (_, index) => row(index).join())].join('\n');

/** Odd patients are fungal, and tend to have a feathery margin and pigment. The rest is noise. */
export function signsTable(patients: number, seed: number, strength = 0.35): string {
  const draw = draws(seed * 7919);
  const header =
    'patient,site,label,feathery margin,pigment,dense infiltrate,multifocal,raised slough,dry texture,neovascularization,hypopyon';
  return table(header, patients, (index) => {
    const lean = index % 2 ? strength : -strength;
    const signs = [lean, lean, 0, 0, 0, 0, 0, 0].map((it) => Number(draw() < 0.5 + it));
    return [`Smith${index}`, `Clinic ${index % 3}`, index % 2 ? 'fungal' : 'bacterial', ...signs];
  });
}

/** Odd eyes have keratoconus, and are 90 µm thinner. */
export function corvisTable(eyes: number, seed: number): string {
  const draw = draws(seed * 7919);
  const near = (value: number): string => (value * (0.92 + 0.16 * draw())).toFixed(3);
  return table('id,label,A1 Time [ms],Def. Amp. Max [mm],CCT,Radius [mm]', eyes, (index) => [
    `E${index}`,
    index % 2 ? 'keratoconus' : 'normal',
    ...[7.4, 1.1, index % 2 ? 460 : 550, 7].map(near),
  ]);
}
