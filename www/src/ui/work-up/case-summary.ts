import { html, nothing, type TemplateResult } from 'lit';

import type { CaseSummary as Summary, Prompt, Severity } from '../../../generated/core.js';
import { Refusal } from '../../refusal.ts';
import { eyeCause, visitsSummary } from '../cause/steps.ts';
import { changes, coverage } from '../follow-up/comparison.ts';
import { icon } from '../icons.ts';
import type { Messages } from '../messages/index.ts';
import { headline } from '../photo/finding.ts';
import type { Photo } from '../photo/photo-list.ts';
import { CasePart } from './case-part.ts';
import { choice } from './fields.ts';
import { promptList, URGENCY_ICONS } from './prompts.ts';
import { signsFinding } from './signs.ts';

/** The prompts, most urgent first, and then each finding by itself. */
export class CaseSummary extends CasePart {
  protected override render(): TemplateResult {
    const words = this.text.workUp.summary;
    const { summary, refusal } = this.file;
    return html`
      <section
        class="case-card case-summary"
        id="case-summary"
        tabindex="0"
        aria-labelledby="title-summary"
      >
        <h3 id="title-summary">${words.title}</h3>
        ${summary ? this.#findings(summary) : refusal ? this.failure() : html`<p aria-busy="true">${this.text.loading}</p>`}
      </section>
      ${summary ? this.#bar(summary.prompts) : nothing}
    `;
  }

  #findings(summary: Summary): TemplateResult {
    const { text } = this;
    const words = text.workUp.summary;
    const { prompts, signs, severity, followUp, daysSinceOnset } = summary;
    const { eye, acuity } = this.file.entered;
    const facts = [
      eye && text.workUp.eyeNames[eye],
      daysSinceOnset !== null && words.onset(daysSinceOnset),
      acuity?.trim() && words.acuity(acuity),
    ].filter(Boolean);
    const visits = this.file.visits.map((visit) => visit.photos[0]);
    const hasFollowUp =
      followUp.days !== null || followUp.changes.length > 0 || visits.some(Boolean);
    return html`
      ${facts.length > 0 ? html`<p>${facts.join(' · ')}</p>` : nothing} ${promptList(text, prompts)}
      <div class="part" data-verdict=${signs.verdict}>
        <h4>${text.workUp.signs.title}</h4>
        ${signsFinding(text, signs)} ${this.evidence(signs.evidence)}
      </div>
      <div class="part" data-verdict=${severity.verdict}>
        <h4>${words.severity}</h4>
        ${severityFinding(text, severity)} ${this.evidence(severity.evidence)}
      </div>
      <div class="part">
        <h4>${words.treatment}</h4>
        ${coverage(text, followUp)}
      </div>
      <div class="part">
        <h4>${words.photo}</h4>
        ${this.#photoChoice()} ${this.file.photo ? this.#photo(this.file.photo) : nothing}
      </div>
      ${eyeCause(this.causeView, this.file)}
      ${
        hasFollowUp
          ? html`<div class="part">
              <h4>${text.workUp.followUp.title}</h4>
              ${changes(text, followUp)}
              ${visits.map((photo, index) => photo && this.#photo(photo, text.workUp.followUp.visits[index]))}
              ${visitsSummary(this.causeView, this.file)}
            </div>`
          : nothing
      }
      <p class="small">${words.separate}</p>
    `;
  }

  #photoChoice(): TemplateResult {
    const words = this.text.workUp.summary;
    const { photos, photo } = this.file;
    if (photos.length === 0) {
      return html`
        <p class="small">${words.photoHint}</p>
        <button type="button" @click=${() => this.emit('choose-files', undefined)}>
          ${icon('add')} ${words.addPhoto}
        </button>
      `;
    }
    const onChange = (id?: string): void => this.file.choosePhoto(id ? Number(id) : undefined);
    return choice(
      { name: 'photo', label: words.photoUsed, value: photo?.id.toString(), onChange },
      photoOptions(this.text, photos),
      words.noPhoto,
    );
  }

  #photo({ file, shown, outcome }: Photo, visit?: string): TemplateResult {
    const { text } = this;
    const [refusal, result] = outcome instanceof Refusal ? [outcome] : [undefined, outcome];
    return html`
      <div
        class="summary-photo"
        data-verdict=${result?.lesion.verdict ?? nothing}
        data-refusal=${refusal?.code ?? nothing}
      >
        ${shown ? html`<img src=${shown.url} alt=${text.viewer.photo(file.name)} />` : nothing}
        <div>
          ${visit && html`<p class="small">${visit}: ${file.name}</p>`}
          <p>${headline(text, outcome, this.modelIsReady)}</p>
          <p class="small">
            ${result ? text.finding.advice[result.lesion.verdict] : refusal && text.say(refusal.message)}
          </p>
        </div>
      </div>
      ${result && !visit ? this.evidence(result.evidence) : nothing}
    `;
  }

  /** Where the summary lies below the form, this keeps its first prompt in view. */
  #bar([first, ...others]: Prompt[]): TemplateResult {
    const words = this.text.workUp.summary;
    const reveal = (): void => {
      const summary = this.querySelector<HTMLElement>('#case-summary');
      summary?.scrollIntoView();
      summary?.focus({ preventScroll: true });
    };
    return html`
      <div class="summary-bar ${first?.urgency ?? ''}">
        <p role="status">
          ${first && html`${icon(URGENCY_ICONS[first.urgency])} ${this.text.say(first.title)}${words.others(others.length)}`}
        </p>
        <button type="button" @click=${reveal}>${words.jump}</button>
      </div>
    `;
  }
}

export function photoOptions(text: Messages, photos: readonly Photo[]): [string, string][] {
  return photos.map(({ id, file, eye }) => [
    String(id),
    text.patient.photoOption(file.name, eye && text.workUp.eyeNames[eye]),
  ]);
}

function severityFinding(
  text: Messages,
  { verdict, headline, reasons, notAssessed }: Severity,
): TemplateResult {
  const words = text.workUp.summary;
  const [tone, symbol] = (
    {
      'sight-threatening': ['alert', 'alert'],
      incomplete: ['neutral', 'question'],
      'not-met': ['neutral', 'dash'],
    } as const
  )[verdict];
  return html`
    <p class="badge ${tone}">${icon(symbol)} ${text.say(headline)}</p>
    ${reasons.length > 0 ? html`<p>${words.because(reasons.map(text.say))}</p>` : nothing}
    ${notAssessed.length > 0 ? html`<p class="small">${words.notAssessed(notAssessed.map(text.say))}</p>` : nothing}
  `;
}
