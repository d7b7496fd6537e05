/** The site's own page: the element, and the offline copy that a widget never has. */

import './kerascreen.ts';

import { Offline } from './offline/offline.ts';

const offline = new Offline();
const element = document.querySelector('kera-screen');

offline.addEventListener('change', () => {
  if (!element) return;
  element.dataset.offline = offline.phase ?? 'starting';
  element.offline = offline;
  element.requestUpdate();
});
