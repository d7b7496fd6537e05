import type { ReactiveController, ReactiveControllerHost } from 'lit';

interface Printable {
  sheet: HTMLElement;
  /** Repeated on every page. */
  header: string;
  footer: string;
}

const TAG = 'kera-screen-print';

/**
 * Prints the report alone. A host page may clip, scroll or restyle the element, so for as long as the
 * browser lays out its pages, the sheet stands at the top of the document and all else is hidden.
 */
export class Printer implements ReactiveController {
  readonly #host: HTMLElement;
  readonly #printable: () => Printable | undefined;
  #listening: AbortController | undefined;
  #restore: (() => void) | undefined;
  /** From our button until the user's next action, since a phone prints after `print` returns. */
  #isAsked = false;

  constructor(host: ReactiveControllerHost & HTMLElement, printable: () => Printable | undefined) {
    this.#host = host;
    this.#printable = printable;
    host.addController(this);
  }

  hostConnected(): void {
    this.#listening = new AbortController();
    const options = { signal: this.#listening.signal, capture: true };
    addEventListener('beforeprint', () => this.#lift(), options);
    addEventListener('afterprint', () => this.#restore?.(), options);
    for (const type of ['pointerdown', 'keydown'])
      addEventListener(type, () => (this.#isAsked = false), options);
  }

  hostDisconnected(): void {
    this.#listening?.abort();
    this.#restore?.();
  }

  print(): void {
    this.#isAsked = true;
    print();
  }

  #lift(): void {
    const root = this.#host.getRootNode() as ShadowRoot;
    // The host page's own printing is left alone.
    const isOurs = this.#isAsked || root.host.hasAttribute('full-page');
    const printable = isOurs && !this.#restore ? this.#printable() : undefined;
    if (!printable) return;

    const { sheet } = printable;
    const stand = document.createElement(TAG);
    stand.lang = sheet.closest('[lang]')?.getAttribute('lang') ?? '';
    stand.setAttribute('theme', 'light');
    const shadow = stand.attachShadow({ mode: 'open' });
    shadow.adoptedStyleSheets = [...root.adoptedStyleSheets];
    const place = document.createComment('');
    sheet.replaceWith(place);
    shadow.append(sheet);
    document.body.append(stand);
    const rules = new CSSStyleSheet();
    rules.replaceSync(pageRules(printable));
    document.adoptedStyleSheets.push(rules);

    this.#restore = () => {
      place.replaceWith(sheet);
      stand.remove();
      document.adoptedStyleSheets = document.adoptedStyleSheets.filter((it) => it !== rules);
      this.#restore = undefined;
    };
  }
}

function pageRules({ header, footer }: Printable): string {
  const small = 'font: 8pt system-ui, sans-serif; color: #444';
  return `
    @page {
      margin: 18mm 16mm;
      @top-left { content: "${CSS.escape(header)}"; ${small} }
      @bottom-left { content: "${CSS.escape(footer)}"; ${small} }
      @bottom-right { content: counter(page) " / " counter(pages); ${small} }
    }
    @layer {
      html, body, ${TAG} { all: initial !important; display: block !important; }
      body > :not(${TAG}), body::before, body::after { display: none !important; }
    }`;
}
