import { html, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { property, query, state } from 'lit/decorators.js';

import type { HeatMap } from '../../../generated/core.js';
import { icon } from '../icons.ts';
import { Part } from '../part.ts';
import { HEAT_GRADIENT, paintHeatMap } from './heat-map.ts';
import type { Shown } from './photo-list.ts';

const MAX_ZOOM = 8;
const ZOOM_STEP = Math.SQRT2;

/** A photo under its heat map. It zooms inside a scrolling frame, so touch and keys pan natively. */
export class PhotoViewer extends Part {
  @property({ attribute: false }) name = '';
  @property({ attribute: false }) shown: Shown | null | undefined;
  @property({ attribute: false }) heatMap: HeatMap | undefined;
  @state() private opacity = 0.55;
  @state() private zoom = 1;
  @query('.frame') private frame!: HTMLElement;
  @query('canvas') private canvas!: HTMLCanvasElement | null;

  protected override render(): TemplateResult {
    const { text } = this;
    const { shown } = this;
    if (!shown)
      return html`<div class="frame blank">
        ${shown === null ? text.photos.noPreview : nothing}
      </div>`;
    return html`
      <div
        class="frame ${this.zoom > 1 ? 'zoomed' : ''}"
        role="group"
        aria-label=${text.viewer.photo(this.name)}
        tabindex=${this.zoom > 1 ? 0 : nothing}
        @dblclick=${(event: MouseEvent) => this.#zoomTo(this.zoom > 1 ? 1 : 3, event)}
        @wheel=${this.#pinch}
        @pointermove=${this.#drag}
      >
        <div class="sheet">
          <img
            src=${shown.url}
            alt=${text.viewer.photo(this.name)}
            draggable="false"
            loading="lazy"
            decoding="async"
          />
          ${this.heatMap ? html`<canvas role="img" aria-label=${text.viewer.heatMap}></canvas>` : nothing}
        </div>
      </div>
      <div class="controls">
        ${this.heatMap ? this.#heatControl() : nothing} ${this.#zoomControl()}
      </div>
    `;
  }

  protected override updated(changed: PropertyValues<this>): void {
    const { shown, heatMap, canvas } = this;
    const variables = {
      aspect: shown ? shown.width / shown.height : 4 / 3,
      opacity: this.opacity,
      ramp: HEAT_GRADIENT,
      ...heatMap?.region,
    };
    for (const [name, value] of Object.entries(variables))
      this.style.setProperty(`--${name}`, String(value));
    if (canvas && heatMap && (changed.has('heatMap') || changed.has('shown')))
      paintHeatMap(canvas, heatMap);
  }

  #heatControl(): TemplateResult {
    const { text } = this;
    const change = (event: Event): void => {
      this.opacity = (event.target as HTMLInputElement).valueAsNumber / 100;
    };
    return html`
      <label class="opacity">
        ${text.viewer.heatMap}
        <input
          type="range"
          min="0"
          max="100"
          step="5"
          .valueAsNumber=${100 * this.opacity}
          @input=${change}
        />
      </label>
      <span class="legend" title=${text.viewer.legend}
        >${text.viewer.less} <i></i> ${text.viewer.more}</span
      >
    `;
  }

  #zoomControl(): TemplateResult {
    const { text } = this;
    const step = (
      label: string,
      name: 'minus' | 'add',
      factor: number,
      limit: number,
    ): TemplateResult => html`
      <button
        type="button"
        class="quiet"
        aria-label=${label}
        aria-disabled=${this.zoom === limit}
        @click=${() => this.#zoomTo(this.zoom * factor)}
      >
        ${icon(name)}
      </button>
    `;
    return html`
      <span class="zoom">
        ${step(text.viewer.zoomOut, 'minus', 1 / ZOOM_STEP, 1)}
        <output>${text.viewer.zoom(this.zoom)}</output>
        ${step(text.viewer.zoomIn, 'add', ZOOM_STEP, MAX_ZOOM)}
      </span>
    `;
  }

  /** Keeps the point under the pointer, or else the middle of the frame, where it is. */
  #zoomTo(wanted: number, pointer?: MouseEvent): void {
    const sheet = this.frame.firstElementChild;
    if (!sheet) return;
    const [frame, before] = [this.frame.getBoundingClientRect(), sheet.getBoundingClientRect()];
    const x = pointer?.clientX ?? frame.x + frame.width / 2;
    const y = pointer?.clientY ?? frame.y + frame.height / 2;
    this.zoom = Math.min(MAX_ZOOM, Math.max(1, Number(wanted.toFixed(2))));
    this.style.setProperty('--zoom', String(this.zoom));
    const after = sheet.getBoundingClientRect();
    this.frame.scrollBy(
      after.x + ((x - before.x) / before.width) * after.width - x,
      after.y + ((y - before.y) / before.height) * after.height - y,
    );
  }

  /** Browsers report a trackpad's pinch as the wheel with Control held. */
  #pinch(event: WheelEvent): void {
    if (!event.ctrlKey) return;
    event.preventDefault();
    this.#zoomTo(this.zoom * Math.exp(-event.deltaY / 200), event);
  }

  #drag(event: PointerEvent): void {
    if (event.pointerType === 'mouse' && event.buttons === 1)
      this.frame.scrollBy(-event.movementX, -event.movementY);
  }
}
