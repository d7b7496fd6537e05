import { html, nothing, type TemplateResult } from 'lit';
import { state } from 'lit/decorators.js';

import type { Report } from '../../../generated/report.js';
import { Refusal } from '../../refusal.ts';
import { exportFields, unplaced } from '../case/export-fields.ts';
import { exportName, type Exports } from '../case/exports.ts';
import { icon } from '../icons.ts';
import { refusalNotice } from '../notice.ts';
import { Page } from '../page.ts';
import { saveFile } from '../save-file.ts';
import css from '../styles/report.css?inline';
import { card } from '../work-up/fields.ts';
import { Printer } from './printer.ts';
import { reportSheet } from './sheet.ts';
import { translatedReport } from './translated.ts';

/** The report as it will print, beside every way to take the findings elsewhere. */
export default class ReportPage extends Page {
  static override sheets = [css];

  @state() private failure: Refusal | undefined;
  /** The note that is on the clipboard. */
  @state() private copied: string | undefined;
  readonly #printer = new Printer(this, () => this.#printable());
  /** Tells when the patient has changed. */
  #exports: Exports | undefined;
  #offered = new Set<string>();

  protected override willUpdate(): void {
    const { exports } = this.workspace;
    if (exports !== this.#exports) {
      [this.#exports, this.#offered] = [exports, new Set()];
      this.failure = this.copied = undefined;
    }
    if (!this.hidden) void exports.refresh();
  }

  protected override render(): TemplateResult | typeof nothing {
    if (this.hidden) return nothing;
    const { text, workspace } = this;
    const words = text.report;
    const { exports, photos, corvis } = workspace;
    const report = this.#report;
    const hasBatch = photos.photos.length + corvis.assessments.length + corvis.state.sheets.length;
    return html`
      <h2 class="unseen">${text.pages.report}</h2>
      ${unplaced(text, 'report', workspace, this.#offered)}
      <div class="report-tools">
        ${this.failure && refusalNotice(text, this.failure)}
        ${card(
          'export',
          words.share,
          html`${exportFields(text, 'report', workspace)} ${this.#actions(report)}`,
        )}
        ${
          hasBatch
            ? card(
                'batch',
                words.batch.title,
                html`<p class="small">${words.batch.hint}</p>
                  <button type="button" @click=${this.#saveCsv}>
                    ${icon('save')} ${words.batch.save}
                  </button>`,
              )
            : nothing
        }
      </div>
      <div aria-busy=${!exports.isCurrent}>${this.#sheet(report)}</div>
    `;
  }

  /** Unless there is nothing to report. */
  get #report(): Report | undefined {
    const { report } = this.workspace.exports;
    if (report instanceof Refusal || !report?.eyes.length) return undefined;
    return translatedReport(this.text, report);
  }

  #sheet(report: Report | undefined): TemplateResult {
    const { text, workspace } = this;
    const { exports } = workspace;
    if (report) return reportSheet(text, report, workspace);
    if (!exports.report) return html`<p class="small">${text.loading}</p>`;
    if (exports.report instanceof Refusal) {
      const retry = html`<button type="button" @click=${() => exports.retry()}>
        ${text.retry}
      </button>`;
      return refusalNotice(text, exports.report, undefined, retry);
    }
    return html`<section class="invitation">
      ${icon('report')}
      <h3>${text.report.empty.title}</h3>
      <p>${text.report.empty.advice}</p>
    </section>`;
  }

  #actions(report: Report | undefined): TemplateResult {
    const words = this.text.report;
    const isCopied = report !== undefined && report.note === this.copied;
    return html`
      <button type="button" class="primary" ?disabled=${!report} @click=${this.#print}>
        ${icon('print')} ${words.print}
      </button>
      <button type="button" ?disabled=${!report} @click=${this.#copy}>
        ${icon('copy')} <span aria-live="polite">${isCopied ? words.copied : words.copy}</span>
      </button>
      <button type="button" ?disabled=${!report} @click=${this.#saveFhir}>
        ${icon('save')} ${words.fhir}
      </button>
      <details ?hidden=${!report}>
        <summary>${words.note}</summary>
        <textarea
          readonly
          rows="14"
          aria-label=${words.note}
          .value=${report?.note ?? ''}
        ></textarea>
      </details>
    `;
  }

  /** Never a report that is being made again, which could be of other inputs. */
  #printable(): { sheet: HTMLElement; header: string; footer: string } | undefined {
    const sheet = this.querySelector<HTMLElement>('.report-sheet');
    const report = this.#report;
    if (!sheet || !report || !this.workspace.exports.isCurrent) return undefined;
    const header = [report.reference, report.date, report.demonstration].filter(Boolean);
    return { sheet, header: header.join(' · '), footer: report.disclaimer };
  }

  async #upToDate(): Promise<void> {
    do {
      await this.workspace.exports.refresh();
      this.requestUpdate();
      await this.updateComplete;
    } while (!this.workspace.exports.isCurrent);
  }

  async #print(): Promise<void> {
    await this.#upToDate();
    const pictures = [...this.querySelectorAll('img')];
    await Promise.allSettled(
      pictures.map((it) => Object.assign(it, { loading: 'eager' }).decode()),
    );
    this.#printer.print();
  }

  async #copy(): Promise<void> {
    await this.#upToDate();
    const note = this.#report?.note ?? '';
    try {
      await navigator.clipboard.writeText(note);
      this.copied = note;
    } catch {
      // Plain HTTP has no clipboard, and a frame may not be allowed it.
      const details = this.querySelector('details');
      if (details) details.open = true;
      this.querySelector('textarea')?.select();
    }
  }

  #saveFhir(): Promise<void> {
    const name = exportName('fhir', 'json');
    return this.#save(this.workspace.exports.makeFhir(), 'application/fhir+json', name);
  }

  #saveCsv(): Promise<void> {
    return this.#save(this.workspace.exports.makeCsv(), 'text/csv', exportName('batch', 'csv'));
  }

  async #save(content: Promise<string>, type: string, name: string): Promise<void> {
    this.failure = undefined;
    try {
      saveFile(new Blob([await content], { type }), name);
    } catch (error) {
      this.failure = Refusal.from(error);
    }
  }
}
