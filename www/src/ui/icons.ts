import { html, svg, type TemplateResult } from 'lit';

const ring = svg`<circle cx="12" cy="12" r="9" />`;

const SHAPES = {
  logo: svg`${ring}<circle cx="12" cy="12" r="2.2" fill="currentColor" /><path d="M6.8 10.2a5.5 5.5 0 0 1 3.4-3.4" />`,
  eye: svg`<path d="M2 12c2.5-4.3 5.8-6.5 10-6.5s7.5 2.2 10 6.5c-2.5 4.3-5.8 6.5-10 6.5s-7.5-2.2-10-6.5z" /><circle cx="12" cy="12" r="4.2" /><circle cx="12" cy="12" r="1.2" fill="currentColor" />`,
  alert: svg`<path d="M12 3.5 21.5 20h-19z" /><path d="M12 10v4.5M12 17.2v.1" />`,
  question: svg`${ring}<path d="M9.5 9.7a2.5 2.5 0 1 1 3.6 2.2c-.8.4-1.1 1-1.1 1.7M12 16.7v.1" />`,
  saved: svg`${ring}<path d="M12 7.5v8M8.7 12.4l3.3 3.3 3.3-3.3" />`,
  dash: svg`${ring}<path d="M8 12h8" />`,
  blocked: svg`${ring}<path d="m5.7 18.3 12.6-12.6" />`,
  clock: svg`${ring}<path d="M12 7v5l3 2" />`,
  add: svg`<path d="M12 5v14M5 12h14" />`,
  minus: svg`<path d="M5 12h14" />`,
  close: svg`<path d="m6 6 12 12M18 6 6 18" />`,
  camera: svg`<path d="M3 8h4l1.6-2.5h6.8L17 8h4v11H3z" /><circle cx="12" cy="13.2" r="3.2" />`,
  cornea: svg`<path d="M2 16c2.5-5 5.8-7.5 10-7.5s7.5 2.5 10 7.5" /><path d="M4 17.5c2.2-4 4.8-6 8-6s5.8 2 8 6M12 2.5v3M8.5 3l.6 2.6M15.5 3l-.6 2.6" />`,
  play: svg`<path d="M8 5.5v13l10-6.5z" />`,
  pause: svg`<path d="M9 6v12M15 6v12" />`,
  save: svg`<path d="M12 4v11m-4.5-4.5L12 15l4.5-4.5M5 19.5h14" />`,
  print: svg`<path d="M7 9V4h10v5M7 17H4V9h16v8h-3" /><path d="M7 14h10v6H7z" />`,
  copy: svg`<rect x="8.5" y="8.5" width="11" height="11.5" rx="2" /><path d="M15.5 5.5V4h-11v11.5H6" />`,
  report: svg`<path d="M6 3h8l4 4v14H6zM9 11h6m-6 3h6m-6 3h3" />`,
  lock: svg`<rect x="5" y="10.5" width="14" height="9.5" rx="2" /><path d="M8 10.5V8a4 4 0 0 1 8 0v2.5" />`,
};

export type IconName = keyof typeof SHAPES;

/** Decoration only: the text beside an icon always carries its meaning. */
export function icon(name: IconName): TemplateResult {
  return html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true">${SHAPES[name]}</svg>`;
}
