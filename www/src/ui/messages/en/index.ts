import { cause } from './cause.ts';
import { corvis } from './corvis.ts';
import { evaluation } from './evaluation.ts';
import { models } from './models.ts';
import { device } from './device.ts';
import { home } from './home.ts';
import { patient } from './patient.ts';
import { photo } from './photo.ts';
import { report } from './report.ts';
import { shell } from './shell.ts';
import { teach } from './teach.ts';
import { workUp } from './work-up.ts';

export default {
  say: (english: string) => english,
  sayList: (english: string) => english,
  ...shell,
  ...photo,
  cause,
  corvis,
  evaluation,
  models,
  device,
  home,
  patient,
  report,
  teach,
  workUp,
};
