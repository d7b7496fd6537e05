/** What the work-up and the follow-up say, but for verdicts and prompts, which come from Rust. */

import type {
  DrugClass,
  Eye,
  LabResult,
  Measure,
  Organism,
  Response,
  SameDaySign,
  Sign,
  Spelling,
  Status,
  Urgency,
} from '../../../../generated/core.js';

const MINUS = '−';
const signed = (value: number, digits: string): string =>
  value === 0 ? digits : (value < 0 ? MINUS : '+') + digits;
const days = (count: number): string => (count === 1 ? '1 day' : `${count} days`);

/** Three decimals, as the cut-off has, and never 0 or 1. */
function score(probability: number): string {
  return probability > 0.999 ? '>0.999' : probability < 0.001 ? '<0.001' : probability.toFixed(3);
}

export const workUp = {
  title: 'Keratitis work-up',
  scope: 'For an eye that you already judge infectious. Every field is optional.',
  keys: 'By keyboard: Tab to a question, then Y or N.',
  failed: 'The work-up cannot be scored.',
  eye: 'Eye',
  eyes: { right: 'Right', left: 'Left', both: 'Both' } satisfies Record<Eye, string>,
  eyeNames: { right: 'Right eye', left: 'Left eye', both: 'Both eyes' } satisfies Record<
    Eye,
    string
  >,
  unset: 'Not set',
  answers: { yes: 'Yes', no: 'No', unknown: 'Unknown' },

  sameDay: {
    title: 'Signs for same-day referral',
    signs: {
      thinning: 'Thinning or perforation',
      scleralSpread: 'Spread to the sclera',
      intraocularSpread: 'Endophthalmitis suspected',
      onlyEye: 'Only seeing eye',
      child: 'Child',
      graft: 'Corneal graft',
    } satisfies Record<SameDaySign, string>,
  },

  signs: {
    title: 'Fungal signs',
    answers: { yes: 'Present', no: 'Absent', unknown: 'Not assessed' },
    restAbsent: 'Mark the rest absent',
    more: 'More signs',
    moreHint: 'These four carry no weight in the score.',
    names: {
      denseInfiltrate: ['Dense infiltrate', 'Opaque enough to hide the iris behind it.'],
      multifocal: ['Multifocal', 'Two or more separate infiltrates.'],
      featheryMargin: ['Feathery margin', 'Fine branching lines run out into clear stroma.'],
      raisedSlough: ['Raised slough', 'Dead tissue stands above the corneal surface.'],
      dryTexture: ['Dry texture', 'The surface is rough and matt, not wet and soft.'],
      neovascularization: ['Corneal vessels', 'New vessels grow in from the limbus.'],
      hypopyon: ['Hypopyon', 'A level of pus in the anterior chamber.'],
      endothelialPlaque: ['Endothelial plaque', 'A white patch on the back of the cornea.'],
      satelliteLesions: ['Satellite lesions', 'Small infiltrates around the main one.'],
      collarButton: ['Collar button', 'A surface and a deep infiltrate, joined by a stalk.'],
      pigment: ['Pigment', 'Brown or black deposits on the ulcer.'],
      immuneRing: ['Immune ring', 'A grey ring around the ulcer, with a clear gap.'],
    } satisfies Record<Sign, [string, string]>,
    weight: (value: number) => signed(value, Math.abs(value).toFixed(3)),
    contributions: 'What each sign adds to the log-odds',
    start: 'Every eye starts at',
    either: (weight: string) => `0 or ${weight}`,
    taught: 'Score from the installed pack',
    taughtHint: 'The installed pack may give these weight.',
    published: 'Published score',
    local: (percent: number) => `At your ${percent}% fungal share`,
    range: ([low, high]: [number, number]) =>
      low === high ? score(low) : `${score(low)} to ${score(high)}`,
    cutOff: (value: number) => `Fungus is suspected above ${value}`,
    adjust: 'Adjust for your clinic',
    share: 'Fungal share of infectious ulcers in your clinic',
    shareHint: 'Kept on this device. It adds an adjusted figure, and never changes the verdict.',
    shareNotKept: 'This browser blocks storage, so the share lasts only until the page closes.',
  },

  exam: {
    title: 'Examination',
    hint: 'Longest diameter, or height for the hypopyon. Enter 0 for none.',
    acuity: 'Acuity',
    acuityExample: '6/60, 20/200, CF',
    sizes: {
      infiltrate: 'Infiltrate',
      defect: 'Epithelial defect',
      hypopyon: 'Hypopyon height',
    } satisfies Record<Measure, string>,
    cells: 'Anterior chamber cells 1+ or more',
    adjacentLesions: 'Two or more adjacent lesions',
    nearCentre: 'Infiltrate edge within 3 mm of the centre',
    mm: 'mm',
  },

  history: {
    title: 'History and laboratory',
    daysSinceOnset: 'Days since onset',
    plantInjury: 'Injury with plant or soil',
    contactLenses: 'Contact lenses',
    waterExposure: 'Water in the eye or on lenses',
    earlierSteroid: 'Earlier steroid',
    traditionalRemedy: 'Traditional remedy',
    smear: 'Smear',
    culture: 'Culture or PCR',
    notTaken: 'Not taken',
    results: {
      pending: 'Pending',
      negative: 'Negative',
      bacteria: 'Bacteria',
      fungi: 'Fungi',
      bacteriaAndFungi: 'Bacteria and fungi',
      acanthamoeba: 'Acanthamoeba',
      herpes: 'Herpes virus',
    } satisfies Record<LabResult, string>,
  },

  medication: {
    title: 'Medication',
    label: 'Current and recent medicines, as written',
    hint: 'Type or paste, in US, UK, Indian or Chinese style.',
    example: 'G. ofloxacin 0.3% hourly RE\nstop Pred Forte',
    read: 'Medicines read',
    classes: {
      antibacterial: 'Antibacterial',
      antifungal: 'Antifungal',
      antiviral: 'Antiviral',
      antiamoebic: 'Antiamoebic',
      steroid: 'Steroid',
      anaesthetic: 'Anaesthetic',
      other: 'Other',
    } satisfies Record<DrugClass, string>,
    statuses: {
      current: 'Current',
      stopped: 'Stopped',
      allergy: 'Allergy',
      'not-given': 'Not given',
    } satisfies Record<Status, string>,
    status: 'Status',
    doses: 'Doses a day',
    asRead: 'As read',
    fortified: 'fortified',
    correct: 'Edit',
    correctItem: (name: string) => `Edit ${name}`,
    correctHint: 'To change the medicine or its strength, edit the text.',
    spelling: ({ written, readAs, rival }: Spelling, say: (name: string) => string) =>
      `“${written}” was read as ${say(readAs)}${rival ? `, but is as close to ${say(rival)}` : ''}. If that is wrong, edit the text.`,
    od: 'What does “od” mean here?',
    onceDaily: 'Once daily',
    given: 'Was this steroid given?',
    unread: (written: string) => `Not read: “${written}”`,
    notMedicine: 'Not a medicine',
    more: (count: number) => `Show more (${count} left)`,
    normalised: 'Text for the two-visit model',
    daysTreated: 'Days on this treatment',
    response: 'Response, as you judge it',
    responses: {
      improving: 'Improving',
      unchanged: 'Unchanged',
      worse: 'Worse',
    } satisfies Record<Response, string>,
  },

  summary: {
    title: 'Case summary',
    jump: 'Summary',
    onset: (count: number) => `${days(count)} since onset`,
    acuity: (value: string) => `acuity ${value}`,
    urgencies: {
      'same-day': 'Same day',
      alert: 'Alert',
      caution: 'Caution',
      note: 'Note',
    } satisfies Record<Urgency, string>,
    source: (source: string) => `Source: ${source}`,
    others: (count: number) => (count > 0 ? ` and ${count} more` : ''),
    nothingRaised: 'Nothing is raised by what has been entered. That is not clearance.',
    separate:
      'Each finding stands alone: there is no combined probability. Suspected microbial keratitis needs an ophthalmologist urgently, whatever they say.',
    severity: 'Severity (1-2-3-ACT)',
    because: (reasons: string[]) => `Because of ${reasons.join('; ')}.`,
    notAssessed: (names: string[]) => `Not assessed: ${names.join(', ')}.`,
    photo: 'Photo',
    photoUsed: 'Photo used',
    noPhoto: 'No photo',
    addPhoto: 'Add a photo',
    photoHint: 'A photo is optional. One that is given this eye on the Photo tab appears here.',
    treatment: 'Treatment covers',
  },

  followUp: {
    title: 'Follow-up visit',
    scope: 'The first visit’s eye and sizes, and the medication, are shared with the work-up.',
    visits: ['First visit', 'Second visit'] satisfies [string, string],
    date: 'Date',
    drop: 'Drop this visit’s photo here',
    choose: 'Choose a photo',
    fromPhotos: 'From the Photo tab',
    swap: 'Swap the visits',
    view: 'View',
    views: { beside: 'Side by side', wipe: 'Wipe' },
    wipe: 'Wipe between the visits',
    wipeHint: 'The photos are not aligned or to scale. Judge size from your measurements.',
    change: 'Change between visits',
    apart: (count: number) => (count === 0 ? 'Both visits are on one day' : `${days(count)} apart`),
    noDates: 'Enter both dates to count the days.',
    noSizes: 'Enter a size at both visits to see its change.',
    columns: ['Size, mm', 'First', 'Second', 'Change'],
    difference: (mm: number) =>
      mm === 0 ? 'none' : `${signed(mm, String(Math.abs(mm)))} ${mm > 0 ? 'larger' : 'smaller'}`,
    organisms: {
      bacteria: 'Bacteria',
      fungi: 'Fungi',
      herpes: 'Herpes',
      acanthamoeba: 'Acanthamoeba',
    } satisfies Record<Organism, string>,
    uncovered: 'Nothing listed',
    coverageHint: 'By class of medicine only, with no regard to dose or resistance.',
    cause: 'Bacterial or fungal?',
  },
};
