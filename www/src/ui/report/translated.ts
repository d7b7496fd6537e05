import type { EyeReport, Finding, Report } from '../../../generated/report.js';
import type { Messages } from '../messages/index.ts';

/** The report in the language of `text`. Its codes, and all that the user typed, stay as they are. */
export function translatedReport(text: Messages, report: Report): Report {
  const { say } = text;
  const { warnings, demonstration, reopened, eyes, disclaimer } = report;
  const translated = {
    ...report,
    warnings: warnings.map(say),
    demonstration: demonstration && say(demonstration),
    reopened: reopened && { headline: say(reopened.headline), changes: reopened.changes.map(say) },
    eyes: eyes.map((it) => translatedEye(text, it)),
    // The disclaimer is on every printed page and in the note, and so is this.
    disclaimer: `${say(disclaimer)} ${text.translation}`.trim(),
  };
  return { ...translated, note: text.report.noteOf(translated) };
}

function translatedEye(text: Messages, eye: EyeReport): EyeReport {
  const { say } = text;
  return {
    ...eye,
    title: say(eye.title),
    prompts: eye.prompts.map((it) => ({
      ...it,
      title: say(it.title),
      detail: say(it.detail),
      source: say(it.source),
    })),
    findings: eye.findings.map((it) => translatedFinding(text, it)),
  };
}

function translatedFinding({ say, sayList }: Messages, finding: Finding): Finding {
  const { title, source, headline, values, cautions, evidence } = finding;
  return {
    ...finding,
    title: say(title),
    source: source && say(source),
    headline: headline && say(headline),
    values: values.map(({ name, shown, quoted }) => ({
      name: sayList(name),
      shown: quoted ? shown : sayList(shown),
      quoted,
    })),
    cautions: cautions.map(say),
    evidence: evidence && { ...evidence, line: say(evidence.line) },
  };
}
