import { html, nothing, type PropertyValues, svg, type TemplateResult } from 'lit';
import { property, query, state } from 'lit/decorators.js';
import { ref } from 'lit/directives/ref.js';

import type { Screener } from '../../api/screener.ts';
import type { CorvisResult, Footage } from '../../corvis-protocol.ts';
import { Refusal } from '../../refusal.ts';
import { icon } from '../icons.ts';
import { Part } from '../part.ts';
import { coursePlots } from './course-plots.ts';

const FRAME_INTERVAL_MS = 40;
/** The device's frames are dark, so the shadows are lifted for the eye. */
const SHOWN_LEVELS = Uint8Array.from({ length: 256 }, (_, level) => 255 * (level / 255) ** 0.7);

/** An exam's video under its contours, and the plots that follow it. */
export class ExamPlayer extends Part {
  @property({ attribute: false }) files!: File[];
  @property({ attribute: false }) result!: CorvisResult;
  @property({ attribute: false }) screener: Promise<Screener> | undefined;
  @state() private footage: Footage | Refusal | undefined;
  @state() private frame = 0;
  @state() private showsContours = true;
  @state() private playing: ReturnType<typeof setInterval> | undefined;
  @query('canvas') private canvas!: HTMLCanvasElement | null;
  #loading: AbortController | undefined;

  override connectedCallback(): void {
    super.connectedCallback();
    this.#load();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#loading?.abort();
    this.#pause();
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (changed.has('result')) this.frame = this.result.landmarks[1];
    if (changed.get('screener')) this.#load();
  }

  protected override updated(): void {
    const { canvas, footage } = this;
    if (!canvas || !footage || footage instanceof Refusal) return;
    const image = new ImageData(canvas.width, canvas.height);
    const pixels = new Uint32Array(image.data.buffer);
    footage.frames[this.frame]?.forEach(
      (level, index) => (pixels[index] = 0xff000000 | (0x010101 * (SHOWN_LEVELS[level] ?? 0))),
    );
    canvas.getContext('2d')?.putImageData(image, 0, 0);
  }

  protected override render(): TemplateResult {
    const words = this.text.corvis;
    const { courses, scale, landmarks } = this.result;
    const { player } = words;
    const last = courses.apexMm.length - 1;
    const time = player.time(this.frame * scale.frameMs);
    const landmark = ([label, meaning]: [string, string], index: number): TemplateResult => {
      const frame = landmarks[index] ?? 0;
      // Set through the CSSOM, because a strict CSP forbids style attributes.
      const place = (it?: Element): void =>
        (it as HTMLElement | undefined)?.style.setProperty('--at', String(frame / last));
      return html`<button
        type="button"
        class="link"
        title=${meaning}
        ${ref(place)}
        @click=${() => this.#seek(frame)}
      >
        ${label}
      </button>`;
    };
    return html`
      <div class="stage">${this.#picture()}</div>
      <div class="transport">
        <button
          type="button"
          class="quiet"
          aria-label=${this.playing ? player.pause : player.play}
          @click=${() => this.#toggle(last)}
        >
          ${icon(this.playing ? 'pause' : 'play')}
        </button>
        <div class="scrubber">
          <input
            type="range"
            max=${last}
            .value=${String(this.frame)}
            aria-label=${player.scrubber}
            aria-valuetext=${time}
            @input=${(event: Event) => this.#seek((event.target as HTMLInputElement).valueAsNumber)}
          />
          ${player.landmarks.map(landmark)}
        </div>
        <span class="clock">${time}</span>
        <label class="small">
          <input
            type="checkbox"
            checked
            @change=${() => (this.showsContours = !this.showsContours)}
          />
          ${player.contours}
        </label>
      </div>
      <div class="plots">${coursePlots(this.text, this.result, this.frame)}</div>
    `;
  }

  #picture(): TemplateResult {
    const words = this.text.corvis;
    const { footage } = this;
    if (!footage) return html``;
    if (footage instanceof Refusal) return html`<p>${this.text.say(footage.message)}</p>`;
    const { width } = footage;
    const height = (footage.frames[0]?.length ?? 0) / width;
    const surface = (kind: string, index: number): TemplateResult => {
      const start = (2 * this.frame + index) * width;
      const steps = Array.from(
        this.result.contours.subarray(start, start + width),
        (row, x) => [row, x] as const,
      ).map(([row, x], _, all) =>
        Number.isNaN(row)
          ? ''
          : `${Number.isNaN(all[x - 1]?.[0] ?? NaN) ? 'M' : 'L'}${x + 0.5} ${row.toFixed(2)}`,
      );
      return svg`<path class=${kind} d=${steps.join('')} />`;
    };
    return html`
      <canvas
        width=${width}
        height=${height}
        role="img"
        aria-label=${words.player.picture}
      ></canvas>
      ${this.showsContours ? html`<svg viewBox="0 0 ${width} ${height}" aria-hidden="true">${['front', 'back'].map(surface)}</svg>` : nothing}
    `;
  }

  #load(): void {
    this.#loading?.abort();
    // Taken over, so that the frames are freed when another exam is shown.
    this.footage ??= this.result.footage;
    delete this.result.footage;
    if (this.footage && !(this.footage instanceof Refusal)) return;
    this.#loading = new AbortController();
    const { signal } = this.#loading;
    void this.screener
      ?.then((it) => it.corvisFootage(this.files, { signal }))
      .catch((error: unknown) => Refusal.from(error))
      .then((footage) => signal.aborted || (this.footage = footage));
  }

  #toggle(last: number): void {
    if (this.playing) {
      this.#pause();
      return;
    }
    if (this.frame === last || this.frame === this.result.landmarks[1]) this.frame = 0;
    this.playing = setInterval(() => ++this.frame >= last && this.#pause(), FRAME_INTERVAL_MS);
  }

  #seek(frame: number): void {
    this.#pause();
    this.frame = frame;
  }

  #pause(): void {
    clearInterval(this.playing);
    this.playing = undefined;
  }
}
