/** A cause finding: its verdict, its probabilities and its heat maps. */

import { html, nothing, type TemplateResult } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { ref } from 'lit/directives/ref.js';

import type { Cause, HeatMap } from '../../../generated/core.js';
import { evidenceLine } from '../evidence.ts';
import { icon } from '../icons.ts';
import type { Messages } from '../messages/index.ts';
import { HEAT_GRADIENT, paintHeatMap } from '../photo/heat-map.ts';
import type { Shown } from '../photo/photo-list.ts';

export interface Tile {
  label: string;
  shown: Shown;
  heatMap: HeatMap;
}

interface Extras {
  showCard: (pack: string) => void;
  tiles?: Tile[];
  /** What must be read before the answer is acted on. */
  cautions?: unknown;
}

export function causeFinding(text: Messages, cause: Cause, extras: Extras): TemplateResult {
  const words = text.cause;
  const { verdict, doubt, cannotSee, evidence, demonstration } = cause;
  const { tiles = [], cautions, showCard } = extras;
  return html`
    <div class="cause" data-verdict=${verdict} ?data-demonstration=${demonstration}>
      <div class="answer">
        ${demonstration ? html`<p class="watermark">${words.demonstration}</p>` : nothing}
        <p class="headline">
          <span class="badge ${doubt ? 'caution' : 'neutral'}">
            ${doubt ? html`${icon('question')} ${words.unsure}` : words.favours(verdict)}
          </span>
        </p>
        <p>${doubt ? words.doubts[doubt] : words.advice(verdict)}</p>
        ${
          cannotSee.length > 0
            ? html`<p class="caveat">${icon('blocked')} ${words.cannotSee(cannotSee)}</p>`
            : nothing
        }
        ${cautions}
      </div>
      ${probabilities(text, cause)} ${heatMaps(text, cause, tiles)}
      ${evidenceLine(text, evidence, showCard)}
    </div>
  `;
}

/** A tile for each class of a photo's finding. */
export function classTiles(text: Messages, cause: Cause, shown?: Shown | null): Tile[] {
  return likeliestFirst(cause).flatMap(([name]) => {
    const heatMap = cause.heatMaps[name];
    return shown && heatMap ? { label: text.cause.className(name), shown, heatMap } : [];
  });
}

export function visitTiles(
  text: Messages,
  heatMaps: HeatMap[] | null,
  photos: (Shown | null | undefined)[],
): Tile[] {
  return text.workUp.followUp.visits.flatMap((label, index) => {
    const [shown, heatMap] = [photos[index], heatMaps?.[index]];
    return shown && heatMap ? { label, shown, heatMap } : [];
  });
}

function likeliestFirst({ probabilities }: Cause): [string, number][] {
  return Object.entries(probabilities).sort((one, other) => other[1] - one[1]);
}

function probabilities(text: Messages, cause: Cause): TemplateResult | typeof nothing {
  const words = text.cause;
  const { infection, unsureBelow, verdict } = cause;
  const classes = likeliestFirst(cause);
  if (classes.length === 0) return nothing;
  const row = (label: string, probability: number, isVerdict = false): TemplateResult => html`
    <div class=${isVerdict ? 'chosen' : nothing}>
      <dt>${label}</dt>
      <dd>
        <i ${variables({ share: probability })}></i> <span>${text.percent(probability)}</span>
      </dd>
    </div>
  `;
  return html`
    <div class="shares">
      ${
        infection &&
        html`<dl class="infection">
          ${row(words.infectious, infection.infectious)}
          ${row(words.className('non-infectious'), infection.nonInfectious)}
        </dl>`
      }
      <dl class="classes" ${variables({ threshold: unsureBelow })}>
        ${classes.map(([name, share]) => row(words.className(name), share, name === verdict))}
      </dl>
      <p class="small">${words.threshold(unsureBelow)}</p>
    </div>
  `;
}

export function heatMaps(text: Messages, { heatMethod }: Cause, tiles: Tile[]): unknown {
  if (!heatMethod || tiles.length === 0) return nothing;
  return html`
    <div class="heat">
      <div class="heat-tiles">${tiles.map((it) => tile(text, it))}</div>
      <p class="small">
        <span class="legend" ${variables({ ramp: HEAT_GRADIENT })}>
          ${text.viewer.less} <i></i> ${text.viewer.more}
        </span>
        ${text.cause.heatMethods[heatMethod]}
      </p>
    </div>
  `;
}

/** The part of the photo that the model read, under the map. */
function tile(text: Messages, { label, shown, heatMap }: Tile): TemplateResult {
  const { region } = heatMap;
  const aspect = (region.width * shown.width) / (region.height * shown.height);
  const paint = (canvas?: Element): void =>
    canvas && paintHeatMap(canvas as HTMLCanvasElement, heatMap);
  return html`
    <figure>
      <div
        role="img"
        aria-label=${text.cause.heatMapOf(label)}
        data-mark=${text.cause.mark}
        ${variables({ ...region, aspect })}
      >
        <img src=${shown.url} alt="" loading="lazy" decoding="async" />
        ${guard([heatMap], () => html`<canvas ${ref(paint)}></canvas>`)}
      </div>
      <figcaption>${label}</figcaption>
    </figure>
  `;
}

/** Set through the CSSOM, because a strict CSP forbids style attributes. */
export function variables(values: Record<string, number | string>): unknown {
  return ref((element) => {
    for (const [name, value] of Object.entries(values))
      (element as HTMLElement | undefined)?.style.setProperty(`--${name}`, String(value));
  });
}
