import { html, nothing, type TemplateResult } from 'lit';
import { property, query, state } from 'lit/decorators.js';

import type { Sign, SignsFinding } from '../../../generated/core.js';
import { Refusal } from '../../refusal.ts';
import { dialog } from '../dialog.ts';
import { evidenceLine } from '../evidence.ts';
import { icon } from '../icons.ts';
import { Page } from '../page.ts';
import type { PageName } from '../pages.ts';
import type { CameraDialog } from '../photo/camera-dialog.ts';
import { signsFinding } from '../work-up/signs.ts';

/** Each paper, and the page that its method is on. */
const PAPERS = [
  {
    name: 'deepIk',
    page: 'photo',
    citation: 'Li et al., npj Digital Medicine 7:181, 2024',
    url: 'https://doi.org/10.1038/s41746-024-01174-w',
  },
  {
    name: 'ktbmc',
    page: 'follow-up',
    citation: 'Wu et al., Scientific Reports, 2023',
    url: 'https://doi.org/10.1038/s41598-023-36024-4',
  },
  {
    name: 'signs',
    page: 'work-up',
    citation: 'Wei et al., eBioMedicine, 2023',
    url: 'https://pmc.ncbi.nlm.nih.gov/articles/PMC9869416',
  },
  {
    name: 'corvis',
    page: 'keratoconus',
    citation: 'Tan et al., Translational Vision Science & Technology 11(9), 2022',
    url: 'https://tvst.arvojournals.org/article.aspx?articleid=2783703',
  },
] as const;

type Paper = (typeof PAPERS)[number];

const EXAMPLE_SIGNS = {
  denseInfiltrate: true,
  multifocal: false,
  featheryMargin: true,
  raisedSlough: false,
  dryTexture: true,
  neovascularization: true,
  hypopyon: false,
} satisfies Partial<Record<Sign, boolean>>;

/** One place to drop anything, and what KeraScreen makes of each of its four papers. */
export class HomePage extends Page {
  @property({ attribute: false }) pages: readonly PageName[] = [];
  @state() private example: SignsFinding | Refusal | undefined;
  @query('kera-screen-camera') private camera!: CameraDialog;
  @query('.brief dialog') private dialog!: HTMLDialogElement;

  protected override render(): TemplateResult {
    const { text } = this;
    const words = text.home;
    return html`
      <section class="invitation">
        ${icon('eye')}
        <h2>${words.title}</h2>
        <p>${words.invitation}</p>
        <div class="actions">
          <button
            type="button"
            class="primary"
            @click=${() => this.emit('choose-files', undefined)}
          >
            ${icon('add')} ${words.choose}
          </button>
          <button
            type="button"
            ?hidden=${!this.pages.includes('photo')}
            @click=${() => this.camera.open()}
          >
            ${icon('camera')} ${text.photos.take}
          </button>
        </div>
        <p class="small">${words.assurance}</p>
      </section>
      <section class="papers" aria-labelledby="papers-title">
        <h2 id="papers-title">${words.papersTitle}</h2>
        ${PAPERS.filter((it) => this.pages.includes(it.page)).map((it) => this.#paper(it))}
      </section>
      <kera-screen-camera></kera-screen-camera>
      <div class="brief">${dialog(text, words.signsExample.title, this.#signsExample())}</div>
    `;
  }

  #paper({ name, page, citation, url }: Paper): TemplateResult {
    const words = this.text.home;
    const paper = words.papers[name];
    return html`
      <section class="paper" aria-labelledby="paper-${name}">
        <header>
          <h3 id="paper-${name}">${paper.title}</h3>
          <a class="small" href=${url} target="_blank" rel="noreferrer" lang="en">${citation}</a>
        </header>
        <dl>
          ${(['works', 'needs', 'differs'] as const).map(
            (column) =>
              html`<div>
                <dt>${words.columns[column]}</dt>
                <dd>${paper[column]}</dd>
              </div>`,
          )}
        </dl>
        <div class="actions">
          <button type="button" aria-describedby="paper-${name}" @click=${() => this.#try(name)}>
            ${icon('play')} ${words.example}
          </button>
          <button
            type="button"
            class="quiet"
            aria-describedby="paper-${name}"
            @click=${() => this.emit('open-page', page)}
          >
            ${words.open}
          </button>
        </div>
      </section>
    `;
  }

  async #try(paper: Paper['name']): Promise<void> {
    switch (paper) {
      case 'deepIk':
      case 'ktbmc':
        this.emit('cause-example', paper === 'deepIk' ? 'cause' : 'follow-up');
        break;
      case 'corvis':
        this.workspace.corvis.addExample();
        this.emit('open-page', 'keratoconus');
        break;
      case 'signs':
        this.dialog.showModal();
        this.example = await this.session.screener
          .then((it) => it.scoreSigns(EXAMPLE_SIGNS))
          .catch((error: unknown) => Refusal.from(error));
    }
  }

  #signsExample(): TemplateResult {
    const { text, example } = this;
    if (!example) return html`<p aria-busy="true">${text.loading}</p>`;
    if (example instanceof Refusal)
      return html`<p role="alert">${this.text.say(example.message)}</p>`;
    const { names, weight, answers } = text.workUp.signs;
    return html`
      <p>${text.home.signsExample.note}</p>
      <table>
        ${example.contributions.map(
          (it) =>
            html`<tr>
              <th scope="row">${names[it.sign][0]}</th>
              <td>${it.present ? answers.yes : answers.no}</td>
              <td>${it.present ? weight(it.weight) : nothing}</td>
            </tr>`,
        )}
      </table>
      <div class="case-card" data-verdict=${example.verdict}>
        ${signsFinding(text, example)}
        ${evidenceLine(text, example.evidence, (pack) => this.emit('show-card', pack))}
      </div>
    `;
  }
}
