import { html, nothing, type TemplateResult } from 'lit';
import { state } from 'lit/decorators.js';
import { live } from 'lit/directives/live.js';

import type { ItemCorrection, Medication, MedicationItem } from '../../../generated/core.js';
import { icon } from '../icons.ts';
import { CasePart } from './case-part.ts';
import { card, choice, entries, segmented, textField } from './fields.ts';

/** A pasted record may name thousands of medicines. The summary counts them all. */
const PAGE = 40;
const LONGEST_QUOTE = 200;
const DOSES = ['1', '2', '3', '4', '5', '6', '8', '12', '24', '48'];

/** The prescription as typed, and its reading, which can be corrected. */
export class MedicationCard extends CasePart {
  @state() private shown = PAGE;
  @state() private editing: string | undefined;

  protected override render(): TemplateResult {
    const words = this.text.workUp.medication;
    const { file } = this;
    const medication = file.summary?.medication;
    const problem = file.problem('medication');
    return card(
      'medication',
      words.title,
      html`
        <div class="case-field">
          <label for="field-medication">${words.label}</label>
          <textarea
            id="field-medication"
            rows="3"
            placeholder=${words.example}
            autocomplete="off"
            autocapitalize="off"
            autocorrect="off"
            spellcheck="false"
            aria-invalid=${Boolean(problem)}
            aria-describedby="about-medication"
            .value=${live(file.entered.medication ?? '')}
            @input=${(event: Event) => file.set({ medication: (event.target as HTMLTextAreaElement).value })}
          ></textarea>
          <p class=${problem ? 'problem' : 'small'} id="about-medication">
            ${problem ? this.text.say(problem) : words.hint}
          </p>
        </div>
        ${medication ? this.#reading(medication) : nothing}
        <div class="field-row">${textField(this.text, file, 'daysTreated', words.daysTreated)}</div>
        ${segmented(
          {
            name: 'response',
            label: words.response,
            value: file.entered.response,
            onChange: (response) => file.set({ response }),
          },
          [...entries(words.responses), [undefined, this.text.workUp.unset]],
        )}
      `,
    );
  }

  #reading({ items, excluded, unrecognised, normalised, evidence }: Medication): unknown {
    const words = this.text.workUp.medication;
    const all = [...items, ...excluded];
    if (all.length + unrecognised.length === 0) return nothing;
    const hidden =
      Math.max(0, all.length - this.shown) + Math.max(0, unrecognised.length - this.shown);
    return html`
      <ul class="medicines" aria-label=${words.read}>
        ${all.slice(0, this.shown).map((item) => this.#item(item))}
        ${unrecognised.slice(0, this.shown).map((written) => this.#unread(written))}
      </ul>
      ${hidden > 0 ? html`<button type="button" @click=${() => (this.shown += PAGE)}>${words.more(hidden)}</button>` : nothing}
      ${
        normalised &&
        html`<details>
          <summary>${words.normalised}</summary>
          <p class="small" lang="en">${normalised}</p>
        </details>`
      }
      ${this.evidence(evidence)}
    `;
  }

  #item(item: MedicationItem): TemplateResult {
    const words = this.text.workUp.medication;
    const { say } = this.text;
    const { key, ingredients, status } = item;
    const name = ingredients.map((it) => say(it.name)).join(' + ');
    const classes = [...new Set(ingredients.map((it) => it.class))];
    const details = [
      item.fortified && words.fortified,
      item.strength,
      item.form && say(item.form),
      item.route && say(item.route),
      item.eye && this.text.workUp.eyeNames[item.eye].toLowerCase(),
      item.frequency && say(item.frequency),
    ];
    const isEditing = this.editing === key;
    return html`
      <li data-status=${status}>
        <p>
          <strong>${name}</strong>
          ${classes.map((it) => html`<span class="drug-tag ${it}">${words.classes[it]}</span> `)}
          ${status === 'current' ? nothing : html`<span class="drug-tag status">${words.statuses[status]}</span>`}
          <span class="small">${details.filter(Boolean).join(' · ')}</span>
        </p>
        <button
          type="button"
          class="quiet"
          aria-label=${words.correctItem(name)}
          aria-expanded=${isEditing}
          @click=${() => (this.editing = isEditing ? undefined : key)}
        >
          ${words.correct}
        </button>
        ${item.spellings.map((it) => html`<p class="query">${words.spelling(it, say)}</p>`)}
        ${this.#questions(item)} ${isEditing ? this.#editor(item) : nothing}
      </li>
    `;
  }

  #questions({ key, questions, status }: MedicationItem): TemplateResult[] {
    const { text } = this;
    const words = text.workUp.medication;
    const answer = (label: string, change: ItemCorrection): TemplateResult =>
      html`<button type="button" @click=${() => this.file.correct(key, change)}>${label}</button>`;
    const answers = {
      od: [
        answer(text.workUp.eyeNames.right, { eye: 'right' }),
        answer(words.onceDaily, { dosesPerDay: 1 }),
      ],
      given: [
        answer(text.workUp.answers.yes, { status: 'current' }),
        answer(text.workUp.answers.no, { status }),
      ],
    };
    return questions.map(
      (question) =>
        html`<p class="query">${icon('question')} ${words[question]} ${answers[question]}</p>`,
    );
  }

  #editor({ key, status }: MedicationItem): TemplateResult {
    const { text } = this;
    const words = text.workUp.medication;
    const correct = (change: ItemCorrection): void => this.file.correct(key, change);
    const corrected = this.file.entered.corrections?.items?.[key];
    return html`
      <div class="field-row">
        ${choice(
          {
            name: 'item-status',
            label: words.status,
            value: status,
            onChange: (it) => correct({ status: it }),
          },
          entries(words.statuses),
        )}
        ${choice(
          {
            name: 'item-eye',
            label: text.workUp.eye,
            value: corrected?.eye,
            onChange: (eye) => correct({ eye }),
          },
          entries(text.workUp.eyes),
          words.asRead,
        )}
        ${choice(
          {
            name: 'item-doses',
            label: words.doses,
            value: corrected?.dosesPerDay?.toString(),
            onChange: (doses) => correct({ dosesPerDay: doses ? Number(doses) : undefined }),
          },
          DOSES.map((doses) => [doses, doses]),
          words.asRead,
        )}
      </div>
      <p class="small">${words.correctHint}</p>
    `;
  }

  #unread(written: string): TemplateResult {
    const words = this.text.workUp.medication;
    const quote = written.length > LONGEST_QUOTE ? `${written.slice(0, LONGEST_QUOTE)}…` : written;
    return html`
      <li data-status="unread">
        <p class="badge caution">${icon('question')} ${words.unread(quote)}</p>
        <button type="button" class="quiet" @click=${() => this.file.dismiss(written)}>
          ${words.notMedicine}
        </button>
      </li>
    `;
  }
}
