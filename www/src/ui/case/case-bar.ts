import { html, nothing, type TemplateResult } from 'lit';
import { property, query } from 'lit/decorators.js';

import { dialog } from '../dialog.ts';
import { Page } from '../page.ts';
import type { PageName } from '../pages.ts';
import { EYES, type OneEye } from './eyes.ts';

/** What is in hand for each eye, above every page that is about the patient. */
export class CaseBar extends Page {
  @property({ attribute: false }) page!: PageName;
  @query('#discard dialog') private discard!: HTMLDialogElement;

  /** Resolves to whether what is in hand may be cleared, which it asks if any of it is unsaved. */
  mayDiscard(): Promise<boolean> {
    if (this.workspace.isEmpty) return Promise.resolve(true);
    const { discard } = this;
    discard.returnValue = '';
    discard.showModal();
    return new Promise((resolve) =>
      discard.addEventListener('close', () => resolve(discard.returnValue !== ''), { once: true }),
    );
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
        <div class="eyes">${EYES.map((eye) => this.#eye(eye, isBedside))}</div>
        ${remark ? html`<p class="small">${remark}</p>` : nothing}
        <div class="actions">
          <button type="button" @click=${startAfresh}>${words.newPatient}</button>
        </div>
      </section>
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
    const inputs = [...workspace.photos.photos, ...workspace.corvis.state.exams];
    const outside = inputs.filter((it) => !it.eye).length;
    return outside > 0 && words.outside(outside);
  }
}
