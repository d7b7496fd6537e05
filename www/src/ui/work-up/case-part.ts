import { html, nothing, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';

import type { Evidence } from '../../../generated/core.js';
import type { View } from '../cause/steps.ts';
import { evidenceLine } from '../evidence.ts';
import { icon } from '../icons.ts';
import { Part } from '../part.ts';
import type { CaseFile } from './case-file.ts';

/** A view of the case. The case changes in place, so this renders whenever its parent does. */
export class CasePart extends Part {
  @property({ attribute: false, hasChanged: () => true }) file!: CaseFile;
  @property({ attribute: false }) modelIsReady = false;

  constructor() {
    super();
    // Word and Excel copy a picture along with the text, which is not a photo to analyse.
    this.addEventListener('paste', (event) => {
      const isInField = (event.target as Element).matches('textarea, input[type=text]');
      if (isInField && event.clipboardData?.types.includes('text/plain')) event.stopPropagation();
    });
  }

  protected override willUpdate(): void {
    void this.file.refresh();
  }

  protected get causeView(): View {
    return { text: this.text, causes: this.file.causes, emit: this.emit };
  }

  protected evidence(evidence: Evidence): TemplateResult {
    return evidenceLine(this.text, evidence, (pack) => this.emit('show-card', pack));
  }

  protected failure(): TemplateResult | typeof nothing {
    const { refusal } = this.file;
    if (!refusal) return nothing;
    return html`
      <div class="notice" role="alert" data-refusal=${refusal.code}>
        ${icon('alert')}
        <p><strong>${this.text.workUp.failed}</strong> ${this.text.say(refusal.message)}</p>
        <button type="button" @click=${() => this.file.retry()}>${this.text.retry}</button>
      </div>
    `;
  }
}
