/** Finds the English that Rust and the scripts write, which the catalogues must translate. */

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

import ts from 'typescript';

const FOLDERS = ['engine', 'formats', 'learn', 'rare', 'screen', 'web']
  .map((it) => `crate/${it}/src`)
  .concat('www/src');

const NOT_READ = /\/tests?\.rs$|\.d\.ts$|^www\/src\/ui\/messages\//;

/** Files whose text stays English, or is never shown. Any other file is checked. */
const ENGLISH_FILES = [
  /^crate\/engine\/src\/(?!error)/,
  /\/(cards?|fhir|batch|svg|sections|figures)\.rs$/,
  /^crate\/learn\/src\/lesion\//,
  /benchmark/,
];

/** What is shown of a file that writes a card. */
const EVIDENCE_LINE = /fn evidence_line[^]*?\n\}|let line = format!\([^]*?\);/g;

/** Single messages that stay English or are never shown, each cut to its start. */
const ENGLISH_ONLY = 'tests/fixtures/english-only.json';
const START = 48;

/** Their variants are shown as words: `DryTexture` as "dry texture". */
const SHOWN_ENUMS =
  /enum (?:DrugClass|Form|LabResult|Response|Route|Sign|Status) \{(?<variants>[^}]*)\}/g;

const MEDICINES = 'crate/screen/src/medication/drugs.txt';

/** A comment, a character, a raw string, an attribute but `error`, or a string and its call. */
const RUST_TOKEN =
  /\/\/.*|'(?:\\.|[^\\'])'|\br(#*)"[^]*?"\1|#\[(?!error)(?:"[^"]*"|[^\]"])*\]|(?<panic>(?:expect|unreachable!|panic!)\(\s*)?"(?<text>(?:\\[^]|[^\\"])*)"/g;

function rustLiterals(source: string): string[] {
  const [shipped = ''] = source.split(/#\[cfg\(test\)\]\s*mod \w+ \{/);
  return [...shipped.matchAll(RUST_TOKEN)].flatMap(({ groups }) => {
    if (groups?.text === undefined || groups.panic) return [];
    let position = 0;
    return groups.text
      .replace(/\\\n\s*/g, '')
      .replace(/\\(["'\\])/g, '$1')
      .replace(/\{(\w*)(?::[^}]*)?\}/g, (_, name: string) => `{${name || position++}}`);
  });
}

export function scriptLiterals(source: string): string[] {
  const found: string[] = [];
  const visit = (node: ts.Node): void => {
    if (ts.isTaggedTemplateExpression(node)) {
      if (ts.isTemplateExpression(node.template)) node.template.templateSpans.forEach(visit);
      return;
    }
    if (ts.isStringLiteralLike(node)) found.push(node.text);
    if (ts.isTemplateExpression(node)) {
      let position = 0;
      const spans = node.templateSpans.map(
        ({ expression, literal }) =>
          `{${ts.isIdentifier(expression) ? expression.text : position++}}${literal.text}`,
      );
      found.push(node.head.text + spans.join(''));
    }
    node.forEachChild(visit);
  };
  visit(ts.createSourceFile('', source, ts.ScriptTarget.Latest));
  return found;
}

function variants(source: string): string[] {
  return [...source.matchAll(SHOWN_ENUMS)]
    .flatMap(({ groups }) => groups?.variants?.match(/(?<=^ +)[A-Z]\w+(?=,)/gm) ?? [])
    .map((name) => name.replace(/\B[A-Z]/g, ' $&').toLowerCase());
}

/** The INNs in some lines of the table of medicines. */
function medicines(lines: string): string[] {
  return (lines.match(/^[a-z][^:\n]*/gm) ?? []).flatMap((it) => it.split(', '));
}

/** Two words or a capitalised one, and no list of the headings or labels that an input may have. */
function isProse(text: string): boolean {
  const hasWords = /[A-Za-z]{2}/.test(text.replace(/\{\w+\}/g, ''));
  return hasWords && / |^[A-Z][a-z-]+\.?$/.test(text) && !/\||\p{Script=Han}|^[#.]/u.test(text);
}

/** All that a catalogue may translate, and all that it must, with holes as `{name}` or `{0}`. */
export function sourceMessages(): { all: Set<string>; needed: Set<string> } {
  const files = FOLDERS.flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((it) => join(folder, it)),
  ).filter((file) => /\.(rs|ts)$/.test(file) && !NOT_READ.test(file));

  const [all, needed]: [string[], string[]] = [[], []];
  for (const file of files.sort()) {
    const source = readFileSync(file, 'utf8');
    const literalsOf = file.endsWith('.rs') ? rustLiterals : scriptLiterals;
    const read = (code: string): string[] => literalsOf(code).map((it) => it.trim());
    all.push(...read(source), ...variants(source));
    const isEnglish = ENGLISH_FILES.some((it) => it.test(file));
    const shown = isEnglish ? (source.match(EVIDENCE_LINE) ?? []).join('\n') : source;
    needed.push(...read(shown).filter(isProse), ...variants(shown));
  }
  // A medicine of no class that the rules know may keep its INN.
  const table = readFileSync(MEDICINES, 'utf8');
  all.push(...medicines(table));
  needed.push(...medicines(table.slice(0, table.indexOf('\n[other]'))));

  const exempt = new Set(JSON.parse(readFileSync(ENGLISH_ONLY, 'utf8')) as string[]);
  return {
    all: new Set(all),
    needed: new Set(needed.filter((it) => !exempt.has(it.slice(0, START)))),
  };
}
