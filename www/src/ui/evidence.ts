import { html, type TemplateResult } from 'lit';

import type { Evidence } from '../../generated/core.js';
import type { Messages } from './messages/index.ts';

/** The line that goes with every finding, with its card one click away. */
export function evidenceLine(
  text: Messages,
  { pack, line }: Evidence,
  showCard: (pack: string) => void,
): TemplateResult {
  return html`
    <p class="evidence">
      <strong>${text.finding.evidence}</strong>
      ${text.say(line)}
      <button type="button" class="link" @click=${() => showCard(pack)}>${text.card.open}</button>
    </p>
  `;
}
