/** What the report page says. The findings' own words come from Rust. */

export const report = {
  share: 'This patient’s report',
  print: 'Print or save as PDF',
  copy: 'Copy text for notes',
  copied: 'Copied',
  note: 'Text for notes or a referral',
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
