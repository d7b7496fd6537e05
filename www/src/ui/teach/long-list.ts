import { html, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';

import { Part } from '../part.ts';

const PAGE = 25;

/** A list that may have thousands of rows. It draws none until it is opened, and then a page at a time. */
export class LongList<Item> extends Part {
  @property({ attribute: false }) summary = '';
  @property({ attribute: false }) explanation = '';
  @property({ attribute: false }) items: readonly Item[] = [];
  @property({ attribute: false }) row: (item: Item) => unknown = () => nothing;
  @state() private shown = 0;

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (changed.has('items')) this.hidden = this.items.length === 0;
  }

  protected override render(): TemplateResult {
    const { items, shown } = this;
    const toggle = (event: ToggleEvent): void => {
      this.shown = event.newState === 'open' ? PAGE : 0;
    };
    return html`
      <details @toggle=${toggle}>
        <summary>${this.summary}</summary>
        <p class="small">${this.explanation}</p>
        <ul>
          ${items.slice(0, shown).map((item) => html`<li>${this.row(item)}</li>`)}
        </ul>
        ${
          shown < items.length
            ? html`<button type="button" @click=${() => (this.shown += PAGE)}>
                ${this.text.teach.showMore(items.length - shown)}
              </button>`
            : nothing
        }
      </details>
    `;
  }
}
