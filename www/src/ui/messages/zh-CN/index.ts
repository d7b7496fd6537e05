/** Simplified Chinese. Model-translated, and not reviewed by an ophthalmologist. */

import { translator } from '../catalogue.ts';
import type { Messages } from '../index.ts';
import catalogue from './catalogue.json' with { type: 'json' };
import { cause } from './cause.ts';
import { corvis } from './corvis.ts';
import { device } from './device.ts';
import { evaluation } from './evaluation.ts';
import { home } from './home.ts';
import { models } from './models.ts';
import { patient } from './patient.ts';
import { photo } from './photo.ts';
import { report } from './report.ts';
import { shell } from './shell.ts';
import { teach } from './teach.ts';
import { workUp } from './work-up.ts';

export default {
  ...translator(catalogue, '、'),
  ...shell,
  ...photo,
  cause,
  corvis,
  models,
  device,
  evaluation,
  home,
  patient,
  report,
  teach,
  workUp,
} satisfies Messages;
