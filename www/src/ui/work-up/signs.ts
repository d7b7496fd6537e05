/** The fungal signs: their form, and the score that they give. */

import { html, nothing, type TemplateResult } from 'lit';

import type { Contribution, Sign, SignsFinding } from '../../../generated/core.js';
import { icon } from '../icons.ts';
import type { Messages } from '../messages/index.ts';
import type { CaseFile } from './case-file.ts';
import { diagram } from './diagrams.ts';
import { card, textField, yesOrNo } from './fields.ts';

const MORE_SIGNS: Sign[] = ['satelliteLesions', 'collarButton', 'pigment', 'immuneRing'];

export function signsCard(text: Messages, file: CaseFile, evidence: unknown): TemplateResult {
  const words = text.workUp.signs;
  const { signs } = file.entered;
  const mainSigns = (Object.keys(words.names) as Sign[]).filter((it) => !MORE_SIGNS.includes(it));
  const question = (sign: Sign): TemplateResult => {
    const [name, description] = words.names[sign];
    const label = html`${diagram(sign)}<strong>${name}</strong>
      <span class="small">${description}</span>`;
    const onChange = (present?: boolean): void =>
      file.set({ signs: { ...file.entered.signs, [sign]: present } });
    return yesOrNo(
      text,
      { name: sign, label, value: signs?.[sign] ?? undefined, onChange },
      words.answers,
    );
  };
  const markRest = (): void => {
    const weighted = file.summary?.signs.contributions.map((it) => it.sign) ?? [];
    const answers = [...mainSigns, ...weighted].map(
      (sign) => [sign, signs?.[sign] ?? false] as const,
    );
    file.set({ signs: { ...signs, ...Object.fromEntries(answers) } });
  };
  return card(
    'signs',
    words.title,
    html`
      <div class="signs">${mainSigns.map(question)}</div>
      <div class="actions">
        <button type="button" @click=${markRest}>${words.restAbsent}</button>
      </div>
      <details>
        <summary>${words.more}</summary>
        <p class="small">${file.summary?.signs.taught ? words.taughtHint : words.moreHint}</p>
        <div class="signs">${MORE_SIGNS.map(question)}</div>
      </details>
      ${file.summary && workings(text, file, file.summary.signs)} ${evidence}
    `,
  );
}

export function signsFinding(text: Messages, finding: SignsFinding): TemplateResult {
  const words = text.workUp.signs;
  const { verdict, guards, headline, range, local, cutOff } = finding;
  const isPlain = guards.length === 0;
  const [tone, symbol] =
    verdict === 'suspect' && !guards.includes('non-specific')
      ? (['alert', 'alert'] as const)
      : isPlain
        ? (['neutral', verdict === 'undetermined' ? 'question' : 'dash'] as const)
        : (['caution', 'question'] as const);
  const percent = (value: number): string => `${100 * value}%`;
  return html`
    <p class="badge ${tone}">${icon(symbol)} ${text.say(headline)}</p>
    <dl class="figures">
      <div>
        <dt>${finding.taught ? words.taught : words.published}</dt>
        <dd>${words.range(range)}</dd>
      </div>
      ${
        local
          ? html`<div>
              <dt>${words.local(local.percent)}</dt>
              <dd>${words.range(local.range)}</dd>
            </div>`
          : nothing
      }
    </dl>
    <svg class="score-range" aria-hidden="true">
      <line class="track" x1="0" x2="100%" y1="50%" y2="50%" />
      <line class="span" x1=${percent(range[0])} x2=${percent(range[1])} y1="50%" y2="50%" />
      <line class="cut" x1=${percent(cutOff)} x2=${percent(cutOff)} y1="0" y2="100%" />
    </svg>
    <p class="small">${words.cutOff(cutOff)}</p>
  `;
}

function workings(text: Messages, file: CaseFile, finding: SignsFinding): TemplateResult {
  const words = text.workUp.signs;
  return html`
    <div class="part">
      ${signsFinding(text, finding)}
      <details>
        <summary>${words.contributions}</summary>
        <table>
          <tr>
            <th scope="row">${words.start}</th>
            <td>${words.weight(finding.intercept)}</td>
          </tr>
          ${finding.contributions.map((it) => contribution(text, it))}
        </table>
      </details>
      <details>
        <summary>${words.adjust}</summary>
        ${textField(text, file, 'localFungalPercent', words.share, { unit: '%' })}
        <p class="small">${file.shareIsKept ? words.shareHint : words.shareNotKept}</p>
      </details>
    </div>
  `;
}

function contribution(text: Messages, { sign, weight, present }: Contribution): TemplateResult {
  const words = text.workUp.signs;
  const added = words.weight(weight);
  return html`
    <tr class=${present ? 'counted' : nothing}>
      <th scope="row">${words.names[sign][0]}</th>
      <td>${present === null ? words.either(added) : present ? added : 0}</td>
    </tr>
  `;
}
