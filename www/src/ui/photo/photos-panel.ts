import { html, nothing, type TemplateResult } from 'lit';
import { property, query } from 'lit/decorators.js';
import { guard } from 'lit/directives/guard.js';
import { repeat } from 'lit/directives/repeat.js';

import { Refusal } from '../../refusal.ts';
import { eyePicker } from '../case/eyes.ts';
import type { Causes } from '../cause/causes.ts';
import {
  combinedCauses,
  missingCausePack,
  photoCause,
  photoCauseInputs,
  type View,
} from '../cause/steps.ts';
import { icon } from '../icons.ts';
import { Part } from '../part.ts';
import type { CameraDialog } from './camera-dialog.ts';
import { finding, headline } from './finding.ts';
import { headerNotes } from './header-notes.ts';
import type { Photo, PhotoList } from './photo-list.ts';

/** Drawing hundreds in one task would freeze the page. */
const DRAWN_AT_A_TIME = 8;
const FRAME_MS = 16;

/** The invitation to add photos, or the photos with their findings. */
export class PhotosPanel extends Part {
  @property({ attribute: false }) list!: PhotoList;
  @property({ attribute: false }) photos: readonly Photo[] = [];
  @property({ attribute: false }) modelIsReady = false;
  /** It changes in place. */
  @property({ attribute: false, hasChanged: () => true }) causes!: Causes;
  @query('kera-screen-camera') private camera!: CameraDialog;

  /** Ids rise as photos are added. Those with a higher one wait for a later task. */
  #lastDrawn = 0;
  #nextDrawing: ReturnType<typeof setTimeout> | undefined;

  protected override willUpdate(): void {
    const waiting = this.photos.map(({ id }) => id).filter((id) => id > this.#lastDrawn);
    if (waiting.length <= DRAWN_AT_A_TIME) {
      this.#lastDrawn = Math.max(this.#lastDrawn, ...waiting);
      return;
    }
    if (this.#nextDrawing !== undefined) return;
    this.#nextDrawing = setTimeout(() => {
      const next = waiting.sort((a, b) => a - b).slice(0, DRAWN_AT_A_TIME);
      this.#lastDrawn = Math.max(this.#lastDrawn, ...next);
      this.#nextDrawing = undefined;
      this.requestUpdate();
    }, FRAME_MS);
  }

  protected override render(): TemplateResult {
    return html`
      ${this.photos.length === 0 ? this.#invitation() : this.#results()}
      <kera-screen-camera></kera-screen-camera>
    `;
  }

  get #causeView(): View {
    return { text: this.text, causes: this.causes, emit: this.emit };
  }

  #invitation(): TemplateResult {
    const { text } = this;
    return html`
      <section class="invitation">
        ${icon('eye')}
        <h2>${text.photos.title}</h2>
        <p>${text.photos.invitation}</p>
        <div class="actions">${this.#sources(text.photos.choose)}</div>
        <p class="small">${text.photos.formats}</p>
      </section>
      <dl class="guide">
        ${text.photos.guide.map(
          ([term, detail]) =>
            html`<div>
              <dt>${term}</dt>
              <dd>${detail}</dd>
            </div>`,
        )}
      </dl>
    `;
  }

  #sources(label: string): TemplateResult {
    return html`
      <button type="button" class="primary" @click=${() => this.emit('choose-files', undefined)}>
        ${icon('add')} ${label}
      </button>
      <button type="button" @click=${() => this.camera.open()}>
        ${icon('camera')} ${this.text.photos.take}
      </button>
    `;
  }

  #results(): TemplateResult {
    const { text } = this;
    const { photos } = this;
    const done = photos.filter((photo) => photo.outcome).length;
    const each = (view: (photo: Photo) => TemplateResult): unknown =>
      repeat(
        photos.filter(({ id }) => id <= this.#lastDrawn),
        (photo) => photo.id,
        (photo) =>
          guard(
            [photo, this.modelIsReady, this.text, ...photoCauseInputs(this.causes, photo)],
            () => view(photo),
          ),
      );
    return html`
      <div class="toolbar">
        <h2 aria-live="polite">${text.photos.count(done, photos.length)}</h2>
        <button type="button" class="quiet" @click=${() => this.list.clear()}>
          ${text.photos.clear}
        </button>
        <div class="actions">${this.#sources(text.photos.add)}</div>
      </div>
      ${
        photos.length > 1
          ? html`<nav class="overview" aria-label=${text.photos.overview}>
              ${each((photo) => this.#thumbnail(photo))}
            </nav>`
          : nothing
      }
      ${combinedCauses(this.#causeView, photos)} ${each((photo) => this.#photo(photo))}
      ${missingCausePack(this.#causeView)}
    `;
  }

  #thumbnail(photo: Photo): TemplateResult {
    const reveal = (): void => this.querySelector<HTMLElement>(`#photo-${photo.id}`)?.focus();
    return html`
      <button type="button" title=${photo.file.name} @click=${reveal}>
        <span class="thumbnail">
          ${photo.shown ? html`<img src=${photo.shown.url} alt=${photo.file.name} loading="lazy" decoding="async" />` : nothing}
        </span>
        ${headline(this.text, photo.outcome, this.modelIsReady)}
        ${photo.eye && html`<span class="eye-tag">${this.text.workUp.eyeNames[photo.eye]}</span>`}
      </button>
    `;
  }

  #photo(photo: Photo): TemplateResult {
    const { id, file, shown, outcome } = photo;
    return html`
      <article class="photo" id="photo-${id}" tabindex="-1" aria-labelledby="name-${id}">
        <header>
          <h3 id="name-${id}">${file.name}</h3>
          ${eyePicker(this.text, `photo-${id}`, { name: file.name, eye: photo.eye }, (eye) => this.list.setEye(id, eye))}
          <button
            type="button"
            class="quiet"
            aria-label=${this.text.photos.remove(file.name)}
            @click=${() => this.list.remove(photo)}
          >
            ${icon('close')}
          </button>
        </header>
        ${headerNotes(this.text, photo, (eye) => this.list.setEye(id, eye))}
        <kera-screen-viewer
          .name=${file.name}
          .shown=${shown}
          .heatMap=${outcome instanceof Refusal ? undefined : outcome?.heatMap}
        ></kera-screen-viewer>
        ${finding(this.text, outcome, this.modelIsReady, {
          showCard: (pack) => this.emit('show-card', pack),
          retry: () => this.list.analyse(photo),
        })}
        ${photoCause(this.#causeView, photo)}
      </article>
    `;
  }
}
