export const device = {
  offline: {
    saving: (percent: number) => `Saving for offline use: ${percent}%`,
    paused: 'Not yet saved for offline use. Waiting for the connection.',
    full: 'Not saved for offline use. Free some space on this device, then reload.',
    outdated: 'Update to use KeraScreen offline.',
    ready: 'Ready offline',
    unavailable: 'Offline use needs HTTPS, and a browser that allows storage.',
  },
  install: 'Install',
  benchmark: 'Measure this device',
  update: {
    available: 'A new version is ready.',
    take: 'Update and reload',
    inCase: 'Finish this case first, then choose New patient: updating reloads the page.',
    otherWindows: 'Close the other KeraScreen tabs and windows first: one may hold a case.',
  },
  diagnostics: {
    copy: 'Copy diagnostics',
    title: 'Diagnostics',
    copied: 'Copied. Paste this into your fault report. It holds no patient data.',
    copyByHand: 'Select this text and copy it into your fault report. It holds no patient data.',
  },
};
