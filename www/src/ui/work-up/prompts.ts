import { html, type TemplateResult } from 'lit';

import type { Prompt, Urgency } from '../../../generated/core.js';
import { icon, type IconName } from '../icons.ts';
import type { Messages } from '../messages/index.ts';

export const URGENCY_ICONS: Record<Urgency, IconName> = {
  'same-day': 'clock',
  alert: 'alert',
  caution: 'question',
  note: 'dash',
};

export function promptList(text: Messages, prompts: Prompt[]): TemplateResult {
  const words = text.workUp.summary;
  if (prompts.length === 0) return html`<p class="small">${words.nothingRaised}</p>`;
  return html`<ul class="prompts">
    ${prompts.map((it) => prompt(text, it))}
  </ul>`;
}

function prompt(text: Messages, { kind, urgency, title, detail, source }: Prompt): TemplateResult {
  const words = text.workUp.summary;
  return html`
    <li class=${urgency} data-prompt=${kind}>
      <p class="title">
        ${icon(URGENCY_ICONS[urgency])} <strong>${text.say(title)}</strong>
        <span>${words.urgencies[urgency]}</span>
      </p>
      <p>${text.say(detail)}</p>
      <p class="small">${words.source(text.say(source))}</p>
    </li>
  `;
}
