/** What the home page says. */

export const home = {
  title: 'Corneal screening, on this device',
  invitation: 'Drop a slit-lamp photo, a Corvis ST video, a folder or a saved case anywhere here.',
  choose: 'Choose files',
  assurance: 'Nothing is uploaded, and every result shows the evidence behind it.',

  papersTitle: 'Four published methods, and what you get of each',
  columns: { works: 'Works out of the box', needs: 'Needs your data', differs: 'How ours differs' },
  example: 'Try an example',
  open: 'Open',
  papers: {
    deepIk: {
      title: 'Cause of keratitis from a photo (DeepIK)',
      works: 'Whether a photo shows a corneal lesion, with a heat map. It names no cause.',
      needs:
        'Naming the cause. The paper’s weights and photos were never published, so teach a model on your labelled photos, or install one.',
      differs:
        'Teach fits a head on a frozen network, where the paper trained all of it. Ours is calibrated, and may answer “unsure”.',
    },
    ktbmc: {
      title: 'Bacterial or fungal from two visits (KTBMC)',
      works: 'Two visits side by side, the change in size, and what the prescription covers.',
      needs:
        'Bacterial against fungal. Nothing was published to run, so teach a model on your own pairs of visits, or install one.',
      differs:
        'Smaller, frozen networks. Its card shows how much the prescription alone gives away.',
    },
    signs: {
      title: 'Fungal keratitis from slit-lamp signs',
      works: 'The paper’s own score from seven signs, beside a severity rule and referral prompts.',
      needs: 'Nothing. You can adjust it to your clinic’s share of fungal ulcers, or refit it.',
      differs:
        'An unassessed sign gives a range. It warns where the score misleads: it calls almost every ulcer without vessels fungal.',
    },
    corvis: {
      title: 'Keratoconus from a Corvis ST video',
      works:
        'The traced video, the paper’s four measurements and a verdict, or the same from typed values.',
      needs: 'Nothing. Calibrating to your own device narrows the range.',
      differs:
        'Fitted on a public table of eyes, since the paper’s were not published. It says “borderline” where the video’s scale could flip the verdict.',
    },
  },

  signsExample: {
    title: 'Example: fungal signs',
    note: 'A made-up eye, which is not added to your patient. Each sign that is present adds its published weight.',
  },
};
