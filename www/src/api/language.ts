import type { Report } from '../../generated/report.js';
import { Refusal } from '../refusal.ts';
import { ENGLISH, languageFor } from '../ui/messages/index.ts';
import { translatedReport } from '../ui/report/translated.ts';

export interface Translation {
  /** The language that was found, which is English if the one asked for was not. */
  tag: string;
  /** Who made the translation. Show it wherever the translation is used. */
  caveat: string;
  /** For a refusal's message, a prompt, a headline or an evidence line. */
  translate(english: string): string;
  translateReport(report: Report): Report;
}

/** Results are always English. This puts their text into another language. */
export async function loadTranslation(tag: string): Promise<Translation> {
  if (typeof tag !== 'string') throw new Refusal('bad-input', 'Pass the language as a string.');
  const language = languageFor([tag]);
  const { default: text } = await language.load().catch(() => {
    throw new Refusal('download-failed', ENGLISH.messages.languageFailed);
  });
  return {
    tag: language.tag,
    caveat: text.translation,
    translate: text.say,
    translateReport: (report) => translatedReport(text, report),
  };
}
