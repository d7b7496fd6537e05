import { html, nothing, type TemplateResult } from 'lit';
import { query, state } from 'lit/decorators.js';

import type { Screener } from '../../api/screener.ts';
import type { CauseExample, FollowUpExample } from '../../packs-protocol.ts';
import { Refusal } from '../../refusal.ts';
import { dialog } from '../dialog.ts';
import type { OptionalTask } from '../models/no-pack.ts';
import { refusalNotice } from '../notice.ts';
import { Part } from '../part.ts';
import type { Shown } from '../photo/photo-list.ts';
import { segmented } from '../work-up/fields.ts';
import type { Outcome } from './derived.ts';
import { causeFinding, classTiles, visitTiles } from './finding.ts';

type Example = { eyes: CauseExample[] } | { visits: FollowUpExample };

/** Either cause model on drawn eyes. It has a dialog to itself, so that none of it joins a patient's case. */
export class ExampleDialog extends Part {
  @state() private task: OptionalTask = 'cause';
  @state() private example: Outcome<Example>;
  @state() private eye = 0;
  @query('dialog') private dialog!: HTMLDialogElement;
  readonly #shown = new Map<Blob, Shown>();
  #screener!: Promise<Screener>;
  #work: AbortController | undefined;

  async show(screener: Promise<Screener>, task: OptionalTask): Promise<void> {
    this.#forget();
    const { signal } = (this.#work = new AbortController());
    [this.#screener, this.task] = [screener, task];
    this.dialog.showModal();
    const example = await this.#load(task, signal).catch((error: unknown) => Refusal.from(error));
    if (!signal.aborted) this.example = example;
  }

  protected override render(): TemplateResult {
    const { text, task } = this;
    const words = text.cause.example;
    const teach = (): void => {
      this.dialog.close();
      this.emit('teach', task);
    };
    return dialog(
      text,
      words.titles[task],
      html`<p>${words.scope}</p>
        ${this.#body()}
        <div class="actions" data-needs="teach">
          <button type="button" @click=${teach}>${words.teach}</button>
        </div>`,
      () => this.#forget(),
    );
  }

  #body(): unknown {
    const { text, example } = this;
    if (!example) return html`<progress aria-label=${text.finding.analysing}></progress>`;
    if (example instanceof Refusal) {
      const again = (): Promise<void> => this.show(this.#screener, this.task);
      return refusalNotice(
        text,
        example,
        undefined,
        html`<button type="button" @click=${again}>${text.retry}</button>`,
      );
    }
    return 'eyes' in example ? this.#eyes(example.eyes) : this.#visits(example.visits);
  }

  #eyes(eyes: CauseExample[]): unknown {
    const { text } = this;
    const words = text.cause.example;
    const { photo, result } = eyes[this.eye] as CauseExample;
    const { cause } = result;
    return html`
      ${segmented(
        {
          name: 'drawn-eye',
          label: words.drawnAs,
          value: this.eye,
          onChange: (eye) => (this.eye = eye),
        },
        eyes.map(({ drawnAs }, index) => [index, text.cause.className(drawnAs)]),
      )}
      <div class="drawings">${this.#drawing(photo)}</div>
      ${cause ? causeFinding(text, cause, { showCard: this.#showCard, tiles: classTiles(text, cause, this.#shown.get(photo)) }) : nothing}
    `;
  }

  #visits({ first, second, medication, days, cause }: FollowUpExample): unknown {
    const { text } = this;
    const words = text.cause.example;
    const photos = [first, second];
    const shown = photos.map((photo) => this.#shown.get(photo));
    return html`
      <div class="drawings">
        ${text.workUp.followUp.visits.map((visit, index) => this.#drawing(photos[index] as Blob, visit))}
      </div>
      <dl class="guide">
        <div>
          <dt>${words.prescription}</dt>
          <dd>${medication}</dd>
        </div>
        <div>
          <dt>${words.days}</dt>
          <dd>${days}</dd>
        </div>
      </dl>
      ${cause ? causeFinding(text, cause, { showCard: this.#showCard, tiles: visitTiles(text, cause.visitHeatMaps, shown) }) : nothing}
    `;
  }

  #drawing(photo: Blob, caption?: string): TemplateResult {
    return html`<figure>
      <img src=${this.#shown.get(photo)?.url ?? nothing} alt=${this.text.cause.example.drawing} />
      ${caption && html`<figcaption class="small">${caption}</figcaption>`}
    </figure>`;
  }

  readonly #showCard = (pack: string): void => this.emit('show-card', pack);

  async #load(task: OptionalTask, signal: AbortSignal): Promise<Example> {
    const screener = await this.#screener;
    const example: Example =
      task === 'cause'
        ? { eyes: await screener.causeExample({ signal }) }
        : { visits: await screener.followUpExample({ signal }) };
    const photos =
      'eyes' in example
        ? example.eyes.map((it) => it.photo)
        : [example.visits.first, example.visits.second];
    for (const photo of photos) {
      const { image, ...size } = await screener.previewPhoto(photo, { signal });
      this.#shown.set(photo, { url: URL.createObjectURL(image), ...size });
    }
    return example;
  }

  #forget(): void {
    this.#work?.abort();
    for (const { url } of this.#shown.values()) URL.revokeObjectURL(url);
    this.#shown.clear();
    [this.example, this.eye] = [undefined, 0];
  }
}
