import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';

/** Drawn patients of each cause, two photos each. Returns their paths under `/drawn/`. */
export function drawnSet(patients = 12): string[] {
  const folder = `target/drawn/${patients}`;
  if (!existsSync(folder)) {
    execFileSync('target/debug/kerascreen', ['pack', 'drawn', folder, `--patients=${patients}`]);
  }
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  return paths.flatMap((path) => (path.endsWith('.png') ? `${patients}/${path}` : [])).sort();
}
