import { html, nothing, type TemplateResult } from 'lit';
import { property, query, state } from 'lit/decorators.js';

import type { Offline } from '../offline/offline.ts';
import { dialog } from './dialog.ts';
import { icon } from './icons.ts';
import { Part } from './part.ts';
import type { Session } from './session.ts';

/** What concerns this device and no patient: the offline copy, its updates, and diagnostics. */
export class Device extends Part {
  /** Only the site's own page has one. */
  @property({ attribute: false, hasChanged: () => true }) offline: Offline | undefined;
  @property({ attribute: false }) session: Session | undefined;
  @property({ attribute: false }) hasCase: () => boolean = () => true;

  @state() private obstacle: 'inCase' | 'otherWindows' | undefined;
  @state() private diagnostics = { report: '', isCopied: false };
  @query('dialog') private dialog!: HTMLDialogElement;

  protected override render(): TemplateResult {
    const { offline } = this;
    const words = this.text.device;
    const { report, isCopied } = this.diagnostics;
    return html`
      ${offline ? this.#offlineState(offline) : nothing}
      ${
        offline?.canInstall
          ? html`<button type="button" class="link" @click=${() => offline.install()}>
              ${words.install}
            </button>`
          : nothing
      }
      <button type="button" class="link" @click=${this.#copyDiagnostics}>
        ${words.diagnostics.copy}
      </button>
      ${offline ? html`<a href="benchmark.html" target="_blank">${words.benchmark}</a>` : nothing}
      ${offline?.hasUpdate ? this.#updateOffer(offline) : nothing}
      ${dialog(
        this.text,
        words.diagnostics.title,
        html`<p>${isCopied ? words.diagnostics.copied : words.diagnostics.copyByHand}</p>
          <pre class="diagnostics">${report}</pre>`,
      )}
    `;
  }

  #offlineState({ phase, percent }: Offline): TemplateResult | typeof nothing {
    const words = this.text.device.offline;
    if (!phase) return nothing;
    return html`<p class="offline-state">
      ${phase === 'ready' ? icon('saved') : nothing}
      ${phase === 'saving' ? words.saving(percent) : words[phase]}
    </p>`;
  }

  #updateOffer(offline: Offline): TemplateResult {
    const words = this.text.device.update;
    const update = async (): Promise<void> => {
      this.obstacle = await offline.update(this.hasCase);
    };
    return html`<p class="update">
      <span aria-live="polite">${words[this.obstacle ?? 'available']}</span>
      <button type="button" @click=${update}>${words.take}</button>
    </p>`;
  }

  async #copyDiagnostics(): Promise<void> {
    const screener = await this.session?.screener.catch(() => undefined);
    const found = { ...(await screener?.diagnostics()), offline: this.offline?.phase ?? null };
    const report = JSON.stringify(found, null, 2);
    let isCopied = true;
    try {
      await navigator.clipboard.writeText(report);
    } catch {
      // Plain HTTP has no clipboard, and a frame needs its host's permission.
      isCopied = false;
    }
    this.diagnostics = { report, isCopied };
    this.dialog.showModal();
  }
}
