import { html, nothing, type TemplateResult } from 'lit';
import { state } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import { ref } from 'lit/directives/ref.js';

import type { FollowUp, Mismatch } from '../../../generated/core.js';
import { Refusal } from '../../refusal.ts';
import { visitsCause } from '../cause/steps.ts';
import { droppedFiles } from '../folders.ts';
import { icon } from '../icons.ts';
import { finding } from '../photo/finding.ts';
import type { Photo } from '../photo/photo-list.ts';
import { VISIT_FIELDS, type VisitIndex } from '../work-up/case-file.ts';
import { CasePart } from '../work-up/case-part.ts';
import { photoOptions } from '../work-up/case-summary.ts';
import { card, choice, entries, eyeField, segmented, textField } from '../work-up/fields.ts';
import { promptList } from '../work-up/prompts.ts';
import { sizeFields } from '../work-up/work-up-panel.ts';
import { changes, coverage } from './comparison.ts';

/** Two visits of one eye, side by side or under a wipe. */
export class FollowUpPanel extends CasePart {
  @state() private view: 'beside' | 'wipe' = 'beside';
  @state() private wipe = 50;
  @state() private showsHeat = true;

  protected override render(): TemplateResult {
    const words = this.text.workUp.followUp;
    const { file } = this;
    const [first, second] = file.visits.map((visit) => visit.photos[0]);
    const pair = first?.shown && second?.shown ? ([first, second] as const) : undefined;
    const isWiping = pair !== undefined && this.view === 'wipe';
    const followUp = file.summary?.followUp;
    return html`
      <div class="case-heading">
        <div>
          <h2>${words.title}</h2>
          <p class="small">${words.scope}</p>
        </div>
        ${
          pair &&
          segmented(
            {
              name: 'view',
              label: words.view,
              value: this.view,
              onChange: (view) => (this.view = view),
            },
            entries(words.views),
          )
        }
      </div>
      ${this.failure()} ${isWiping ? this.#wipe(...pair) : nothing}
      <div class="pair">${this.#visit(0, isWiping)} ${this.#visit(1, isWiping)}</div>
      ${followUp?.mismatches.map((mismatch) => this.#mismatch(mismatch))}
      <div class="pair">
        <kera-screen-medication .file=${file}></kera-screen-medication>
        ${followUp && this.#comparison(followUp)}
      </div>
      ${card('visits-cause', words.cause, visitsCause(this.causeView, file))}
    `;
  }

  #visit(index: VisitIndex, isWiping: boolean): TemplateResult {
    const { text } = this;
    const words = text.workUp.followUp;
    const { file } = this;
    const photo = file.visits[index].photos[0];
    const drop = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      // Claims the files, so that the element does not take them as well.
      event.preventDefault();
      this.emit('visit-files', { files: droppedFiles(event.dataTransfer), visit: index });
    };
    return html`
      <section class="case-card visit" aria-labelledby="visit-${index}" @drop=${drop}>
        <header>
          <h3 id="visit-${index}">${words.visits[index]}</h3>
          ${
            photo &&
            html`<span class="small">${photo.file.name}</span>
              <button
                type="button"
                class="quiet"
                aria-label=${text.photos.remove(photo.file.name)}
                @click=${() => file.setVisitPhoto(index, undefined)}
              >
                ${icon('close')}
              </button>`
          }
        </header>
        ${!photo ? this.#slot(index) : isWiping ? nothing : viewer(photo, true)}
        ${eyeField(text, file, VISIT_FIELDS[index].eye)}
        <div class="field-row">
          ${textField(this.text, file, VISIT_FIELDS[index].date, words.date, { kind: 'date' })}
          ${sizeFields(text, file, index)}
        </div>
        ${
          photo &&
          finding(text, photo.outcome, this.modelIsReady, {
            showCard: (pack) => this.emit('show-card', pack),
            retry: () => file.visits[index].analyse(photo),
          })
        }
      </section>
    `;
  }

  #slot(index: VisitIndex): TemplateResult {
    const words = this.text.workUp.followUp;
    const { file } = this;
    const browse = (event: Event): void =>
      (event.currentTarget as Element).parentElement?.querySelector('input')?.click();
    const take = (event: Event): void =>
      this.emit('visit-files', {
        files: [...((event.target as HTMLInputElement).files ?? [])],
        visit: index,
      });
    const borrow = (id?: string): void =>
      file.setVisitPhoto(index, file.photos.find((photo) => String(photo.id) === id)?.file);
    return html`
      <div class="slot">
        ${icon('eye')}
        <p class="small">${words.drop}</p>
        <input type="file" hidden @change=${take} />
        <button type="button" @click=${browse}>${icon('add')} ${words.choose}</button>
        ${
          file.photos.length > 0
            ? choice(
                {
                  name: `borrow-${index}`,
                  label: words.fromPhotos,
                  value: undefined,
                  onChange: borrow,
                },
                photoOptions(this.text, file.photos),
                this.text.workUp.summary.noPhoto,
              )
            : nothing
        }
      </div>
    `;
  }

  #wipe(first: Photo, second: Photo): TemplateResult {
    const words = this.text.workUp.followUp;
    // Set through the CSSOM, because a strict CSP forbids style attributes.
    const place = (element?: Element): void =>
      (element as HTMLElement | undefined)?.style.setProperty('--wipe', `${this.wipe}%`);
    return html`
      <div class="case-card">
        <div class="wipe" ${ref(place)}>
          ${viewer(first, this.showsHeat)} ${viewer(second, this.showsHeat)}
          ${words.visits.map((visit) => html`<span>${visit}</span>`)}
          <input
            type="range"
            aria-label=${words.wipe}
            .valueAsNumber=${this.wipe}
            @input=${(event: Event) => (this.wipe = (event.target as HTMLInputElement).valueAsNumber)}
          />
        </div>
        <div class="checks">
          <label>
            <input
              type="checkbox"
              .checked=${this.showsHeat}
              @change=${() => (this.showsHeat = !this.showsHeat)}
            />
            ${this.text.viewer.heatMap}
          </label>
        </div>
        <p class="small">${words.wipeHint}</p>
      </div>
    `;
  }

  #mismatch({ kind, message }: Mismatch): TemplateResult {
    const words = this.text.workUp.followUp;
    return html`
      <div class="notice" role="alert" data-mismatch=${kind}>
        ${icon('alert')}
        <p>${message}</p>
        ${
          kind === 'reversed-dates'
            ? html`<button type="button" @click=${() => this.file.swapVisits()}>
                ${words.swap}
              </button>`
            : nothing
        }
      </div>
    `;
  }

  #comparison(followUp: FollowUp): TemplateResult {
    const { text } = this;
    const words = text.workUp.followUp;
    return card(
      'change',
      words.change,
      html`
        ${changes(text, followUp)}
        <div class="part">
          <h4>${text.workUp.summary.treatment}</h4>
          ${coverage(text, followUp)}
        </div>
        <div class="part">
          <h4>${text.workUp.summary.title}</h4>
          ${promptList(text, this.file.summary?.prompts ?? [])}
        </div>
      `,
    );
  }
}

/** Keyed, so that a new photo does not inherit the last one's zoom. */
function viewer({ file, shown, outcome }: Photo, withHeat: boolean): unknown {
  const heatMap = outcome instanceof Refusal || !withHeat ? undefined : outcome?.heatMap;
  return keyed(
    file,
    html`<kera-screen-viewer
      .name=${file.name}
      .shown=${shown}
      .heatMap=${heatMap}
    ></kera-screen-viewer>`,
  );
}
