import { LitElement } from 'lit';

import type { Task } from '../packs-protocol.ts';
import type { Messages } from './messages/index.ts';
import type { PageName } from './pages.ts';
import type { Wording } from './wording.ts';
import type { VisitIndex } from './work-up/case-file.ts';

/** The events that parts send up to `<kera-screen>`. They do not leave its shadow root. */
export interface PartEvents {
  files: File[];
  /** Files that were brought to one visit of the follow-up. */
  'visit-files': { files: Promise<File[]> | File[]; visit: VisitIndex };
  'choose-files': undefined;
  'show-card': string;
  'open-page': PageName;
  'new-patient': undefined;
  'cause-example': 'cause' | 'follow-up';
  teach: Task;
}

export type PartEvent<Name extends keyof PartEvents> = CustomEvent<PartEvents[Name]>;

export type Emit = <Name extends keyof PartEvents>(name: Name, detail: PartEvents[Name]) => void;

const parsedSheets = new Map<string, CSSStyleSheet>();

/** A piece of `<kera-screen>`. All share its one shadow root, so portals can reach every finding. */
export class Part extends LitElement {
  /** The CSS of a part that loads on demand. The rest is in `styles/index.ts`. */
  static sheets: readonly string[] = [];

  #wording!: Wording;
  readonly #reword = (): void => this.requestUpdate();

  /** The messages, in the language of the element that this is part of. */
  protected get text(): Messages {
    return this.#wording.text;
  }

  override connectedCallback(): void {
    const root = this.getRootNode() as ShadowRoot & { host: { wording: Wording } };
    this.#wording = root.host.wording;
    this.#wording.addEventListener('change', this.#reword);
    for (const css of (this.constructor as typeof Part).sheets) adopt(root, css);
    super.connectedCallback();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#wording.removeEventListener('change', this.#reword);
  }

  protected override createRenderRoot(): HTMLElement {
    return this;
  }

  protected readonly emit: Emit = (name, detail) => {
    this.dispatchEvent(new CustomEvent(name, { detail, bubbles: true }));
  };
}

function adopt(root: ShadowRoot, css: string): void {
  let sheet = parsedSheets.get(css);
  if (!sheet) {
    sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
    parsedSheets.set(css, sheet);
  }
  if (!root.adoptedStyleSheets.includes(sheet)) root.adoptedStyleSheets.push(sheet);
}
