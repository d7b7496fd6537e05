/**
 * Translates the English that Rust and the worker write, at the moment that it is shown. Findings,
 * events and stored packs thus hold one language, and a change of language recomputes nothing.
 */

/**
 * Each key is a string from the source, with its holes. The translation says what each hole holds:
 * see docs/languages.md.
 */
export type Catalogue = Record<string, string>;

export interface Translator {
  /** A sentence that the catalogue lacks stays English. Never pass what a user wrote. */
  say: (english: string) => string;
  /** For "a, b and c", whose items may each be in the catalogue or not. */
  sayList: (english: string) => string;
}

export const HOLE = /\{(\w+)(?::(\w+))?\}/g;

const SENTENCE_GAP = /(?<=[.?]) (?=[A-Z"\d])/;
const NUMBER = /^[<>+-]?\d+(\.\d+)?(–\d+(\.\d+)?)?%?$/;
/** Longer text quotes a huge input, and is not worth searching. */
const LONGEST = 4000;
const MOST_SENTENCES = 5;
/** Of the places where a hole might end. It keeps the search linear. */
const MOST_PLACES = 6;

interface Hole {
  name: string;
  kind: string | undefined;
  /** The English that follows it. */
  after: string;
}

interface Template {
  start: string;
  holes: Hole[];
  translation: string;
}

function template([english, translation]: [string, string]): Template {
  const kinds = [...translation.matchAll(HOLE)];
  const [start = '', ...rest] = english.split(/\{\w+\}/);
  const holes = [...english.matchAll(HOLE)].map(([, name = ''], index) => {
    const after = rest[index] ?? '';
    const kind = kinds.find((it) => it[1] === name && it[2])?.[2];
    return { name, kind, after };
  });
  return { start, holes, translation };
}

/** `comma` is what the language puts between the items of a list. */
export function translator(catalogue: Catalogue, comma: string): Translator {
  const entries = Object.entries(catalogue);
  const plain = new Map(entries.filter(([english]) => !english.includes('{')));
  // Sentences are tried before the phrases that they hold, and then the most specific first.
  const rank = ([english]: [string, string]): number =>
    (english.includes('.') ? LONGEST : 0) + english.replace(HOLE, '').length;
  const templates = entries
    .filter(([english]) => !plain.has(english))
    .sort((one, other) => rank(other) - rank(one))
    .map(template);
  // A search for each call, so that no patient's text is remembered.
  const search = (): Search => new Search(plain, templates, comma);
  return {
    say: (english) => search().sentences(english).text,
    sayList: (english) => search().list(english),
  };
}

class Search {
  readonly #found = new Map<string, string | undefined>();

  constructor(
    private readonly plain: Map<string, string>,
    private readonly templates: Template[],
    private readonly comma: string,
  ) {}

  /** Messages are often set one after another. The longest run that is a message goes first. */
  sentences(english: string): { text: string; isWhole: boolean } {
    if (english.length > LONGEST) return { text: english, isWhole: false };
    const sentences = english.split(SENTENCE_GAP).filter(Boolean);
    let [text, isWhole] = ['', true];
    while (sentences.length > 0) {
      const [found, length] = longestRun(sentences, MOST_SENTENCES, (run) =>
        this.#message(run.join(' ')),
      );
      const [original = ''] = sentences.splice(0, length);
      // Full-width stops hold their own space.
      text += (/(^|[。？])$/.test(text) ? '' : ' ') + (found ?? original);
      isWhole &&= found !== undefined;
    }
    return { text, isWhole };
  }

  list(english: string): string {
    if (english.length > LONGEST) return english;
    // Each piece but the first starts with its separator, since an item may hold one too.
    const pieces = english.split(/(?=, | and | \+ )/);
    // A template that ends in a hole would swallow the next item.
    const ending = this.templates.filter(({ holes }) => holes.at(-1)?.after);
    const closed = new Search(this.plain, ending, this.comma);
    let text = '';
    while (pieces.length > 0) {
      const [separator = ''] = /^(, | and | \+ )/.exec(pieces[0] ?? '') ?? [];
      const [found, length] = longestRun(pieces, 2, (run) =>
        (run.length > 1 ? closed : this).#message(run.join('').slice(separator.length)),
      );
      const [original = ''] = pieces.splice(0, length);
      text += ['', ' + '].includes(separator) ? separator : this.comma;
      text += found ?? original.slice(separator.length);
    }
    return text;
  }

  #message(english: string): string | undefined {
    const plain = this.plain.get(english) ?? this.plain.get(english.toLowerCase());
    if (plain !== undefined) return plain;
    if (!this.#found.has(english)) this.#found.set(english, this.#templated(english));
    return this.#found.get(english);
  }

  #templated(english: string): string | undefined {
    for (const { start, holes, translation } of this.templates) {
      const end = holes.at(-1)?.after ?? '';
      if (!english.startsWith(start) || !english.endsWith(end)) continue;
      const values = this.#fill(holes, english.slice(start.length));
      if (!values) continue;
      return translation.replace(HOLE, (_, name: string, kind?: string) => {
        const [original, translated] = values.get(name) ?? ['', ''];
        return kind ? translated : original;
      });
    }
    return undefined;
  }

  /** The first way of sharing the text among the holes in which each gets what it can hold. */
  #fill([hole, ...others]: Hole[], text: string): Map<string, [string, string]> | undefined {
    if (!hole) return new Map();
    const { name, after } = hole;
    const ends = others.length > 0 ? placesOf(after, text) : [text.length - after.length];
    for (const end of ends.filter((it) => it >= 0)) {
      const original = text.slice(0, end);
      const translated = this.#value(hole, original);
      if (translated === undefined) continue;
      const values = this.#fill(others, text.slice(end + after.length));
      if (values) return values.set(name, [original, translated]);
    }
    return undefined;
  }

  #value({ kind, after }: Hole, english: string): string | undefined {
    if (kind === 'number') return NUMBER.test(english) ? english : undefined;
    if (kind === 'message') {
      // Two sentences are not the two words of a phrase, which a language may swap.
      if (after === ' ' && english.endsWith('.')) return undefined;
      const { text, isWhole } = this.sentences(english.trim());
      return isWhole ? text : undefined;
    }
    // Only within its own quotes or brackets may it hold sentences, or it would swallow the next.
    const isEnclosed = /^["”)]/.test(after) && !english.includes(after.charAt(0));
    if (!isEnclosed && SENTENCE_GAP.test(english)) return undefined;
    if (kind === 'list') return this.list(english);
    return kind === 'term' ? this.sentences(english).text : english;
  }
}

function placesOf(wanted: string, text: string): number[] {
  const places = [];
  let at = text.indexOf(wanted);
  for (; at >= 0 && places.length < MOST_PLACES; at = text.indexOf(wanted, at + 1)) places.push(at);
  return places;
}

/** What the longest run of leading parts reads as, and its length: 1 if none reads as anything. */
function longestRun(
  parts: string[],
  most: number,
  read: (run: string[]) => string | undefined,
): [string | undefined, number] {
  for (let length = Math.min(most, parts.length); length > 0; length--) {
    const found = read(parts.slice(0, length));
    if (found !== undefined) return [found, length];
  }
  return [undefined, 1];
}
