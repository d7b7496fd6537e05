/** What the report page says. The findings' own words come from Rust. */

import type { Report } from '../../../../generated/report.js';

export const report = {
  share: 'This patient’s report',
  print: 'Print or save as PDF',
  copy: 'Copy text for notes',
  copied: 'Copied',
  note: 'Text for notes or a referral',
  /** Rust writes the English one. Another language lays out its own, from the translated report. */
  noteOf: (translated: Report) => translated.note,
  fhir: 'Save FHIR bundle',
  batch: {
    title: 'Batch',
    hint: 'A row for every photo, exam and table line in hand, whoever’s it is.',
    save: 'Save CSV',
  },
  empty: {
    title: 'Nothing to report yet',
    advice: 'Fill in a work-up, or add a photo or an exam and say which eye it is of.',
  },

  title: 'Corneal screening report',
  patient: 'Patient',
  date: 'Date',
  photo: 'Photo',
  watermark: 'Demonstration',
  versions: 'Versions',
};
