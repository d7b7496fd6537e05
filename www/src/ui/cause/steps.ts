/** The way to a cause finding: a pack, the clinician's confirmation, and their own impression. */

import { html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';

import type { Cause, Impression, PromptKind } from '../../../generated/core.js';
import { Refusal } from '../../refusal.ts';
import { icon } from '../icons.ts';
import type { Messages } from '../messages/index.ts';
import { noPack, type OptionalTask } from '../models/no-pack.ts';
import { refusalNotice } from '../notice.ts';
import type { Emit } from '../part.ts';
import { isWorthRetrying, type Photo } from '../photo/photo-list.ts';
import type { CaseFile } from '../work-up/case-file.ts';
import { entries } from '../work-up/fields.ts';
import { promptList } from '../work-up/prompts.ts';
import { type Causes, CONFIRMATIONS, type Subject } from './causes.ts';
import { type Outcome, valueOf } from './derived.ts';
import { causeFinding, classTiles, type Tile, visitTiles } from './finding.ts';

export interface View {
  text: Messages;
  causes: Causes;
  emit: Emit;
}

const CAUTIONS: PromptKind[] = ['laboratory', 'cause-disagreement', 'steroid'];

/** Under a photo. Without a pack there is nothing, since the page says so once. */
export function photoCause(view: View, photo: Photo): unknown {
  const { text, causes } = view;
  if (!valueOf(photo.outcome) || !valueOf(causes.pack('cause'))) return nothing;
  const file = causes.caseOf(photo);
  return html`
    <div class="photo-cause">
      <h4>${text.cause.title}</h4>
      ${steps(view, 'cause', causes.subjectOf(photo), causes.ofPhoto(photo), (cause) => ({
        tiles: classTiles(text, cause, photo.shown),
        cautions: file && photoCautions(view, file),
      }))}
    </div>
  `;
}

/** All that `photoCause` shows beyond the photo itself, for `guard`. */
export function photoCauseInputs(causes: Causes, photo: Photo): unknown[] {
  const file = causes.caseOf(photo);
  return [
    causes.pack('cause'),
    causes.subjectOf(photo).entered,
    causes.ofPhoto(photo),
    file?.summary,
    file && causes.ofEye(file),
  ];
}

/** Above the photos: one answer for each eye that has several. */
export function combinedCauses(view: View, photos: readonly Photo[]): unknown {
  const { text, causes } = view;
  const files = new Set(photos.flatMap((photo) => causes.caseOf(photo) ?? []));
  return [...files].map((file) => {
    const { eye, entered } = file;
    void file.refresh();
    const count = causes.photosOf(file).length;
    const combined = causes.ofEye(file);
    if (!eye || count < 2 || !entered.impression || combined === null) return nothing;
    const title = text.cause.combined(eye, count);
    return html`<section class="case-card combined-cause" aria-label=${title}>
      <h3>${title}</h3>
      ${outcome(view, 'cause', combined, () => ({ cautions: cautions(text, file, CAUTIONS) }))}
      <p class="small">${text.cause.averaged}</p>
    </section>`;
  });
}

/** Below the photos, where there is no pack that works. */
export function missingCausePack(view: View): unknown {
  const { text, causes } = view;
  const pack = causes.pack('cause');
  if (pack !== null && !(pack instanceof Refusal)) return nothing;
  return html`<section class="case-card" aria-label=${text.cause.title}>
    <h3>${text.cause.title}</h3>
    ${withoutPack(view, 'cause', pack)}
  </section>`;
}

/** In an eye's summary, whose own list has the cautions. */
export function eyeCause(view: View, file: CaseFile): unknown {
  const { text, causes } = view;
  if (!causes.pack('cause')) return nothing;
  const count = causes.photosOf(file).length;
  return html`<div class="part">
    <h4>${file.eye && count > 1 ? text.cause.combined(file.eye, count) : text.cause.title}</h4>
    ${steps(view, 'cause', file, causes.ofEye(file), () => ({}))}
  </div>`;
}

/** In an eye's summary, once the Follow-up page has shown it. */
export function visitsSummary({ text, causes, emit }: View, file: CaseFile): unknown {
  const { followUp } = causes.shown(file);
  return followUp && causeFinding(text, followUp, { showCard: (id) => emit('show-card', id) });
}

export function visitsCause(view: View, file: CaseFile): unknown {
  const { text, causes } = view;
  const photos = file.visits.map((visit) => visit.photos[0]?.shown);
  return steps(view, 'follow-up', file, causes.ofVisits(file), ({ visitHeatMaps }) => ({
    tiles: visitTiles(text, visitHeatMaps, photos),
    cautions: cautions(text, file, CAUTIONS),
  }));
}

type Dress<T> = (cause: T) => { tiles?: Tile[]; cautions?: unknown };

function steps<T extends Cause>(
  view: View,
  task: OptionalTask,
  subject: Subject,
  result: Outcome<T | null>,
  dress: Dress<T>,
): unknown {
  const { text, causes } = view;
  const pack = causes.pack(task);
  if (pack === undefined) return html`<p class="small" aria-busy="true">${text.loading}</p>`;
  if (pack === null || pack instanceof Refusal) return withoutPack(view, task, pack);

  const field = CONFIRMATIONS[task];
  const { [field]: isConfirmed = false, impression } = subject.entered;
  const words = text.cause.confirmations[task];
  const confirm = (event: Event): void =>
    subject.set({ [field]: (event.target as HTMLInputElement).checked || undefined });
  return html`
    <div class="cause-steps">
      <div class="checks">
        <label>
          <input type="checkbox" .checked=${live(isConfirmed)} @change=${confirm} />
          ${words.statement}
        </label>
      </div>
      ${isConfirmed ? impressionChoice(text, subject) : html`<p class="small">${words.why}</p>`}
      <div aria-live="polite">
        ${isConfirmed && impression ? outcome(view, task, result, dress) : nothing}
      </div>
    </div>
  `;
}

function outcome<T extends Cause>(
  view: View,
  task: OptionalTask,
  result: Outcome<T | null>,
  dress: Dress<T>,
): unknown {
  const { text, emit } = view;
  if (result === undefined) return html`<p aria-busy="true">${text.finding.analysing}</p>`;
  if (result === null) return html`<p>${text.cause.confirmations[task].needs}</p>`;
  if (result instanceof Refusal) {
    const action = isWorthRetrying(result) ? retry(view, task) : undefined;
    return refusalNotice(text, result, text.cause.noFinding, action);
  }
  return causeFinding(text, result, { ...dress(result), showCard: (id) => emit('show-card', id) });
}

function withoutPack(view: View, task: OptionalTask, pack: Refusal | null): TemplateResult {
  const { text, emit } = view;
  return pack ? refusalNotice(text, pack, undefined, retry(view, task)) : noPack(text, task, emit);
}

function retry({ text, causes }: View, task: OptionalTask): TemplateResult {
  return html`<button type="button" @click=${() => causes.redo(task)}>${text.retry}</button>`;
}

/** Buttons and not radios, whose arrow keys would reveal the model's answer at the first step. */
function impressionChoice(text: Messages, subject: Subject): TemplateResult {
  const words = text.cause.impression;
  const chosen = subject.entered.impression;
  const option = ([impression, label]: [Impression, string]): TemplateResult => html`
    <button
      type="button"
      aria-pressed=${impression === chosen}
      @click=${() => subject.set({ impression })}
    >
      ${label}
    </button>
  `;
  return html`
    <div class="impression" role="group" aria-label=${words.label}>
      <p>${chosen ? words.label : words.invitation}</p>
      <div class="actions">${entries(words.options).map(option)}</div>
    </div>
  `;
}

/** With several photos, it is their combined answer that is set against the case. */
function photoCautions({ text, causes }: View, file: CaseFile): unknown {
  if (causes.photosOf(file).length === 1) return cautions(text, file, CAUTIONS);
  const disagree = valueOf(causes.ofEye(file))?.doubt === 'photos-disagree';
  return html`${disagree ? html`<p class="caveat">${icon('alert')} ${text.cause.doubts['photos-disagree']}</p>` : nothing}
  ${cautions(text, file, ['laboratory'])}`;
}

function cautions(text: Messages, file: CaseFile, kinds: PromptKind[]): unknown {
  const prompts = file.summary?.prompts.filter(({ kind }) => kinds.includes(kind)) ?? [];
  return prompts.length > 0 ? promptList(text, prompts) : nothing;
}
