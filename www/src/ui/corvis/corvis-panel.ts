import { html, nothing, type TemplateResult } from 'lit';
import { property, query, state } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import { repeat } from 'lit/directives/repeat.js';

import type { DeviceValues } from '../../corvis-protocol.ts';
import { eyePicker } from '../case/eyes.ts';
import { icon } from '../icons.ts';
import { Part } from '../part.ts';
import { entries } from '../work-up/fields.ts';
import type { CorvisList, CorvisState, Exam, Sheet, Typed } from './corvis-list.ts';
import { examView } from './exam-view.ts';
import { finding } from './finding.ts';
import type { TypedValues } from './typed-values.ts';

/** The invitation to add exams, or the worklist, the chosen exam and any tables. */
export class CorvisPanel extends Part {
  @property({ attribute: false }) list!: CorvisList;
  @property({ attribute: false }) state!: CorvisState;
  @state() private clearings = 0;
  @query('kera-screen-typed') private typed!: TypedValues;

  protected override render(): TemplateResult {
    const { exams, sheets, failure } = this.state;
    return html`
      ${
        failure
          ? html`<div class="notice" role="alert">
              ${icon('alert')}
              <p>${this.text.say(failure.message)}</p>
            </div>`
          : nothing
      }
      ${exams.length + sheets.length === 0 ? this.#invitation() : this.#results()}
      ${keyed(this.clearings, html`<kera-screen-typed .list=${this.list} .packs=${this.state.packs}></kera-screen-typed>`)}
      ${this.state.typed.map((it) => this.#typed(it))}
    `;
  }

  #invitation(): TemplateResult {
    const words = this.text.corvis;
    return html`
      <section class="invitation">
        ${icon('cornea')}
        <h2>${words.title}</h2>
        <p>${words.invitation}</p>
        <div class="actions">
          ${this.#choose(words.choose)}
          <button type="button" @click=${() => this.list.addExample()}>
            ${icon('play')} ${words.example}
          </button>
        </div>
        <p class="small">${words.formats}. ${words.exampleNote}</p>
      </section>
      <dl class="guide">
        ${words.guide.map(
          ([term, detail]) =>
            html`<div>
              <dt>${term}</dt>
              <dd>${detail}</dd>
            </div>`,
        )}
      </dl>
    `;
  }

  #choose(label: string): TemplateResult {
    return html`<button
      type="button"
      class="primary"
      @click=${() => this.emit('choose-files', undefined)}
    >
      ${icon('add')} ${label}
    </button>`;
  }

  #results(): TemplateResult {
    const { text } = this;
    const words = text.corvis;
    const { exams, sheets, listing, selected } = this.state;
    const exam = exams.find((it) => it.id === selected);
    const clear = (): void => {
      this.list.clear();
      this.clearings++;
    };
    return html`
      <div class="toolbar">
        <h2 aria-live="polite">
          ${words.progress(exams.filter((it) => it.outcome).length, exams.length, sheets.length)}
        </h2>
        <button type="button" class="quiet" @click=${clear}>${text.photos.clear}</button>
        <div class="actions">${this.#choose(words.add)}</div>
      </div>
      ${repeat(
        sheets,
        (it) => it.id,
        (it) => this.#sheet(it),
      )}
      ${
        exams.length > 1 && listing
          ? html`<kera-screen-worklist
              class="sheet-card"
              .listing=${listing}
              .selected=${selected}
              .onSelect=${(id: number) => void this.#open(id)}
            ></kera-screen-worklist>`
          : nothing
      }
      ${
        exam
          ? keyed(
              exam.id,
              this.#card(
                exam,
                examView(text, exam, this.list, (pack) => this.emit('show-card', pack)),
              ),
            )
          : nothing
      }
      ${
        listing?.calibratedExams
          ? html`<p class="small">
              ${words.calibration.status(listing.calibratedExams)}
              <button type="button" class="link" @click=${() => this.list.forgetCalibration()}>
                ${words.calibration.forget}
              </button>
            </p>`
          : nothing
      }
    `;
  }

  #typed({ id, eye, values, outcome }: Typed): TemplateResult {
    const { text } = this;
    const { fields, amount } = text.corvis;
    const amounts = entries(fields).flatMap(([field, quantity]) => {
      const value = values[field];
      return typeof value === 'number' ? `${quantity[0]} ${amount(value, quantity)}` : [];
    });
    return this.#card(
      { id, name: text.patient.typed.title(text.workUp.eyeNames[eye]), files: [] },
      html`<p class="section small">${amounts.join(' · ')}</p>
        ${finding(text, outcome, (pack) => this.emit('show-card', pack))}`,
    );
  }

  #sheet(sheet: Sheet): TemplateResult {
    return this.#card(
      sheet,
      html`<kera-screen-eyes
        .outcome=${sheet.outcome}
        .onShow=${(values: DeviceValues) => this.typed.show(values)}
      ></kera-screen-eyes>`,
    );
  }

  #card(item: Exam | Sheet, body: TemplateResult): TemplateResult {
    const words = this.text.corvis;
    const { id, name } = item;
    return html`
      <article
        class="sheet-card"
        id="corvis-${id}"
        tabindex="-1"
        aria-labelledby="corvis-name-${id}"
      >
        <header>
          <h3 id="corvis-name-${id}">${name}</h3>
          ${'simulated' in item && item.simulated ? html`<strong class="watermark">${words.simulated}</strong>` : nothing}
          ${'history' in item ? eyePicker(this.text, `exam-${id}`, item, (eye) => this.list.setEye(id, eye)) : nothing}
          <button
            type="button"
            class="quiet"
            aria-label=${this.text.photos.remove(name)}
            @click=${() => this.list.remove(id)}
          >
            ${icon('close')}
          </button>
        </header>
        ${body}
      </article>
    `;
  }

  async #open(id: number): Promise<void> {
    this.list.select(id);
    await new Promise(requestAnimationFrame);
    this.querySelector<HTMLElement>(`#corvis-${id}`)?.focus();
  }
}
