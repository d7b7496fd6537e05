import { corvis } from './corvis.ts';
import { photo } from './photo.ts';
import { shell } from './shell.ts';
import { workUp } from './work-up.ts';

export default {
  ...shell,
  ...photo,
  corvis,
  workUp,
};
