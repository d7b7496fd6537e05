import { html, nothing, type TemplateResult } from 'lit';
import { property, query, state } from 'lit/decorators.js';

import { Refusal } from '../../refusal.ts';
import { dialog } from '../dialog.ts';
import { icon } from '../icons.ts';
import { refusalNotice } from '../notice.ts';
import { Page } from '../page.ts';
import type { PageName } from '../pages.ts';
import { saveFile } from '../save-file.ts';
import { exportFields, unplaced } from './export-fields.ts';
import { exportName } from './exports.ts';
import { EYES, type OneEye } from './eyes.ts';

/** What is in hand for each eye, above every page that is about the patient. */
export class CaseBar extends Page {
  @property({ attribute: false }) page!: PageName;
  /** Set while the dialog is open. */
  @state() private saving:
    { offered: Set<string>; isBusy?: boolean; failure?: Refusal } | undefined;
  @query('#save dialog') private save!: HTMLDialogElement;
  @query('#discard dialog') private discard!: HTMLDialogElement;

  /** Resolves to whether what is in hand may be cleared, which it asks if any of it is unsaved. */
  mayDiscard(): Promise<boolean> {
    if (!this.workspace.exports.hasUnsaved) return Promise.resolve(true);
    const { discard } = this;
    discard.returnValue = '';
    discard.showModal();
    return new Promise((resolve) => {
      const answer = (): void => resolve(discard.returnValue !== '');
      discard.addEventListener('close', answer, { once: true });
      // The host may move on to another case while the question is open.
      this.workspace.signal.addEventListener('abort', answer);
    });
  }

  protected override willUpdate(): void {
    const { exports } = this.workspace;
    if (exports.record.saved) void exports.refresh();
  }

  protected override render(): TemplateResult {
    const { text, page, workspace } = this;
    const words = text.patient;
    const isBedside = page === 'work-up' || page === 'follow-up';
    const isShown = isBedside || (!workspace.isEmpty && !['models', 'teach'].includes(page));
    const remark = this.#remark(isBedside);
    const startAfresh = async (): Promise<void> => {
      if (await this.mayDiscard()) this.emit('new-patient', undefined);
    };
    return html`
      <section class="case-bar" aria-label=${words.title} ?hidden=${!isShown}>
        <div class="eyes" ?hidden=${!isBedside && !workspace.exports.hasInputs}>
          ${EYES.map((eye) => this.#eye(eye, isBedside))}
        </div>
        ${remark ? html`<p class="small">${remark}</p>` : nothing}
        <div class="actions">
          <button type="button" @click=${this.#askToSave}>
            ${icon('save')} ${words.save.title}
          </button>
          <button type="button" @click=${startAfresh}>${words.newPatient}</button>
        </div>
        ${this.#reopened()}
      </section>
      <div id="save" class="brief">
        ${dialog(text, words.save.title, this.#saveForm(), () => (this.saving = undefined))}
      </div>
      <div id="discard" class="brief">
        ${dialog(
          text,
          words.discard.title,
          html`<p>${words.discard.warning}</p>
            <div class="actions">
              <button type="button" class="primary" @click=${() => this.discard.close('discard')}>
                ${words.discard.confirm}
              </button>
              <button type="button" @click=${() => this.discard.close()}>
                ${words.discard.cancel}
              </button>
            </div>`,
        )}
      </div>
    `;
  }

  #askToSave(): void {
    this.saving = { offered: new Set() };
    this.save.showModal();
  }

  #saveForm(): TemplateResult {
    const { text, workspace, saving } = this;
    if (!saving) return html``;
    const words = text.patient.save;
    const save = async (): Promise<void> => {
      if (saving.isBusy) return;
      this.saving = { offered: saving.offered, isBusy: true };
      try {
        saveFile(await workspace.exports.saveCase(), exportName('case', 'kscase'));
        this.save.close();
      } catch (error) {
        this.saving = { offered: saving.offered, failure: Refusal.from(error) };
      }
    };
    return html`
      <p>${words.explanation}</p>
      ${unplaced(text, 'save', workspace, saving.offered)} ${exportFields(text, 'save', workspace)}
      <p class="small">${words.caution}</p>
      ${saving.failure && refusalNotice(text, saving.failure)}
      <div class="actions">
        <button
          type="button"
          class="primary"
          ?disabled=${!workspace.exports.hasInputs}
          @click=${save}
        >
          ${saving.isBusy ? words.saving : words.confirm}
        </button>
      </div>
    `;
  }

  /** Whether the saved case still gives the findings that it was saved with. */
  #reopened(): TemplateResult | typeof nothing {
    const { report } = this.workspace.exports;
    if (!report || report instanceof Refusal || !report.reopened) return nothing;
    const headline = this.text.say(report.reopened.headline);
    const changes = report.reopened.changes.map(this.text.say);
    const list = html`<ul>
      ${changes.map((it) => html`<li>${it}</li>`)}
    </ul>`;
    return html`<div class="reopened ${changes.length > 0 ? 'notice' : ''}" role="status">
      <p>${report.reference && html`<strong>${report.reference}</strong> ·`} ${headline}</p>
      ${changes.length > 0 ? list : nothing}
    </div>`;
  }

  #eye(eye: OneEye, isBedside: boolean): TemplateResult {
    const { text, workspace } = this;
    const { photos, corvis, cases } = workspace;
    const own = cases.find((it) => it.eye === eye);
    const visits = own?.visits.flatMap((it) => it.photos) ?? [];
    const files = [...photos.photos.filter((it) => it.eye === eye), ...visits].map((it) => it.file);
    const contents = text.patient.contents({
      photos: new Set(files).size,
      exams: [...corvis.state.exams, ...corvis.state.typed].filter((it) => it.eye === eye).length,
      workUp: own !== undefined && !own.isEmpty,
    });
    const label = html`<strong>${text.workUp.eyeNames[eye]}</strong>
      <span class="small">${contents}</span>`;
    if (!isBedside) return html`<p data-eye=${eye}>${label}</p>`;
    return html`<button
      type="button"
      data-eye=${eye}
      aria-pressed=${workspace.case.eye === eye}
      @click=${() => workspace.showEye(eye)}
    >
      ${label}
    </button>`;
  }

  #remark(isBedside: boolean): unknown {
    const { workspace } = this;
    const words = this.text.patient;
    if (isBedside && !workspace.case.eye) return words.chooseEye;
    if (isBedside && workspace.fellow) {
      return html`<button type="button" class="link" @click=${() => workspace.swapEyes()}>
        ${words.swap}
      </button>`;
    }
    const { photos, exams } = workspace.exports.record.outside;
    const outside = photos.length + exams.length;
    return this.page !== 'report' && outside > 0 && words.outside(outside);
  }
}
