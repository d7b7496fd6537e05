import { unsafeCSS } from 'lit';

import base from './base.css?inline';
import cardFigures from './card-figures.css?inline';
import caseSummary from './case-summary.css?inline';
import cause from './cause.css?inline';
import corvis from './corvis.css?inline';
import corvisFigures from './corvis-figures.css?inline';
import device from './device.css?inline';
import dialog from './dialog.css?inline';
import finding from './finding.css?inline';
import followUp from './follow-up.css?inline';
import home from './home.css?inline';
import patient from './patient.css?inline';
import photos from './photos.css?inline';
import shell from './shell.css?inline';
import viewer from './viewer.css?inline';
import workUp from './work-up.css?inline';

export const styles = [
  base,
  shell,
  dialog,
  device,
  cardFigures,
  finding,
  photos,
  viewer,
  workUp,
  caseSummary,
  followUp,
  cause,
  corvis,
  corvisFigures,
  patient,
  home,
].map((sheet) => unsafeCSS(sheet));
