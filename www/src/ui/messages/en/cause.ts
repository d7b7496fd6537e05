/** What the page says about the cause of a keratitis. */

const CLASSES: Partial<Record<string, string>> = {
  bacterial: 'Bacterial',
  fungal: 'Fungal',
  viral: 'Viral',
  amebic: 'Amebic',
  'non-infectious': 'Non-infectious',
  other: 'Other corneal disease',
};

export const cause = {
  className: (name: string) => CLASSES[name] ?? name,
};
