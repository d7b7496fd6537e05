/** The printed page. Its words are Rust's, and the workspace adds the pictures. */

import { html, nothing, type TemplateResult } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { ref } from 'lit/directives/ref.js';

import type { HeatMap } from '../../../generated/core.js';
import type { EyeReport, Finding, Report, Tone } from '../../../generated/report.js';
import { Refusal } from '../../refusal.ts';
import { valueOf } from '../cause/derived.ts';
import { classTiles, heatMaps, variables, visitTiles } from '../cause/finding.ts';
import { coursePlots } from '../corvis/course-plots.ts';
import { placements } from '../corvis/placements.ts';
import { icon, type IconName } from '../icons.ts';
import type { Messages } from '../messages/index.ts';
import { HEAT_GRADIENT, paintHeatMap } from '../photo/heat-map.ts';
import type { Shown } from '../photo/photo-list.ts';
import type { CaseFile } from '../work-up/case-file.ts';
import { promptList } from '../work-up/prompts.ts';
import type { Workspace } from '../workspace.ts';

const ICONS: Record<Tone, IconName> = {
  alert: 'alert',
  caution: 'question',
  neutral: 'dash',
  refused: 'blocked',
  pending: 'clock',
};

export function reportSheet(text: Messages, report: Report, workspace: Workspace): TemplateResult {
  const words = text.report;
  const { reference, demonstration, reopened } = report;
  const notices = [...(demonstration ? [demonstration] : []), ...report.warnings];
  return html`
    <article class="report-sheet" aria-labelledby="report-title">
      ${demonstration ? html`<div class="report-watermark" data-mark=${words.watermark}></div>` : nothing}
      <header>
        <div>
          <p class="brand">${icon('logo')} KeraScreen</p>
          <h3 id="report-title">${words.title}</h3>
        </div>
        <dl>
          <div>
            <dt>${words.patient}</dt>
            <dd class=${reference ? nothing : 'unfilled'}>${reference}</dd>
          </div>
          <div>
            <dt>${words.date}</dt>
            <dd>${report.date}</dd>
          </div>
        </dl>
      </header>
      ${[...notices, ...(reopened?.changes ?? [])].map(
        (it) => html`<p class="report-warning">${icon('alert')} <span>${it}</span></p>`,
      )}
      ${report.eyes.map((eye) => eyeSection(text, eye, workspace))}
      <footer>
        <p>${text.workUp.summary.separate}</p>
        <p>
          <strong>${words.versions}</strong>
          ${[`KeraScreen ${report.softwareVersion}`, ...report.models.map((it) => `${it.pack} ${it.version}`)].join(' · ')}
        </p>
        <p><strong>${report.disclaimer}</strong></p>
      </footer>
    </article>
  `;
}

function eyeSection(text: Messages, eye: EyeReport, workspace: Workspace): TemplateResult {
  return html`
    <section data-eye=${eye.eye ?? nothing}>
      <h4>${eye.title}</h4>
      ${eye.prompts.length > 0 ? promptList(text, eye.prompts) : nothing}
      ${eye.findings.map((it) => row(text, eye, it, pictures(text, eye, it, workspace)))}
    </section>
  `;
}

function row(text: Messages, eye: EyeReport, finding: Finding, figures: unknown): TemplateResult {
  const { kind, title, source, date, verdict, headline, tone, values, cautions, evidence } =
    finding;
  return html`
    <div class="report-row" data-kind=${kind} data-verdict=${verdict ?? nothing}>
      <div>
        <h5>${title}</h5>
        <p class="small">${source ? `${eye.title} · ${source}` : eye.title}</p>
        ${date && html`<p class="small">${date}</p>`}
        ${finding.demonstration ? html`<strong class="watermark">${text.report.watermark}</strong>` : nothing}
      </div>
      <div>
        ${headline && html`<p class="badge ${tone}">${icon(ICONS[tone])} ${headline}</p>`}
        ${
          values.length > 0
            ? html`<dl>
                ${values.map(
                  ({ name, shown }) =>
                    html`<div>
                      <dt>${name}</dt>
                      <dd>${shown}</dd>
                    </div>`,
                )}
              </dl>`
            : nothing
        }
        ${cautions.length > 0 ? html`<p>${cautions.join(' ')}</p>` : nothing} ${figures}
        ${evidence && html`<p class="small"><strong>${text.finding.evidence}</strong> ${evidence.line}</p>`}
      </div>
    </div>
  `;
}

function pictures(
  text: Messages,
  { eye }: EyeReport,
  { kind, file }: Finding,
  workspace: Workspace,
): unknown {
  const { record } = workspace.exports;
  if (kind === 'lesion') {
    const { shown, outcome } = record.photos.find((it) => record.idOf(it.file) === file) ?? {};
    const heatMap = outcome instanceof Refusal ? undefined : outcome?.heatMap;
    if (!shown) return nothing;
    return html`<div class="report-pictures">
      ${picture(text, shown, text.report.photo)}
      ${heatMap && picture(text, shown, text.viewer.legend, heatMap)}
    </div>`;
  }
  const workUp = workspace.cases.find((it) => (it.eye ?? null) === eye);
  if (kind === 'cause' && workUp) return causePictures(text, workUp, workspace);
  if (kind === 'follow-up-cause' && workUp) {
    const cause = workspace.causes.shown(workUp).followUp;
    const photos = workUp.visits.map((it) => it.photos[0]?.shown);
    return cause && heatMaps(text, cause, visitTiles(text, cause.visitHeatMaps, photos));
  }
  if (kind !== 'keratoconus' || file === null) return nothing;
  const [exam, found] =
    workspace.corvis.assessments.find(
      ([{ files }]) => files[0] && record.idOf(files[0]) === file,
    ) ?? [];
  if (!exam?.outcome || !('courses' in exam.outcome)) return nothing;
  return html`
    <div class="report-pictures">${coursePlots(text, exam.outcome)}</div>
    ${found && !(found instanceof Refusal) ? placements(text, found.placements) : nothing}
  `;
}

/** For each photo, the map of the cause that it favours. */
function causePictures(text: Messages, workUp: CaseFile, { causes }: Workspace): unknown {
  const found = causes.photosOf(workUp).flatMap((photo) => {
    const cause = valueOf(causes.ofPhoto(photo, workUp));
    return cause?.heatMethod ? { cause, tiles: classTiles(text, cause, photo.shown) } : [];
  });
  const favoured = found.flatMap((it) => it.tiles.slice(0, 1));
  return found[0] && heatMaps(text, found[0].cause, favoured);
}

function picture(text: Messages, shown: Shown, caption: string, heatMap?: HeatMap): TemplateResult {
  const aspect = shown.width / shown.height;
  const heat = (map: HeatMap): TemplateResult =>
    html`<canvas ${ref((it) => it && paintHeatMap(it as HTMLCanvasElement, map))}></canvas>`;
  const { less, more } = text.viewer;
  return html`
    <figure ${variables({ aspect, ramp: HEAT_GRADIENT, ...heatMap?.region })}>
      <div class="sheet">
        <img src=${shown.url} alt=${caption} />
        ${heatMap && guard([heatMap], () => heat(heatMap))}
      </div>
      <figcaption class="small">
        ${caption} ${heatMap && html`<span class="legend">${less} <i></i> ${more}</span>`}
      </figcaption>
    </figure>
  `;
}
