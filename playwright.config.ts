import { defineConfig } from '@playwright/test';

export default defineConfig({
  // A software GPU takes every core, and half a minute for one DenseNet pass.
  workers: 1,
  timeout: 240_000,
  expect: { timeout: 30_000 },
  forbidOnly: Boolean(process.env.CI),
  // A test that passes only the second time is listed as flaky.
  retries: process.env.CI ? 1 : 0,
  reporter: 'list',
  use: {
    // A service worker hides requests from `route`. The tests that are about it allow it.
    serviceWorkers: 'block',
    launchOptions: {
      executablePath: process.env.CHROMIUM || undefined,
      args: [
        '--enable-unsafe-webgpu',
        // Pages at these names are on this machine, but are no secure context.
        '--host-resolver-rules=MAP *.test 127.0.0.1',
        '--use-fake-device-for-media-stream',
        ...(process.env.BROWSER_FLAGS?.split(' ') ?? []),
      ],
    },
  },
  projects: [
    { name: 'tests', testDir: 'tests', grepInvert: /@slow/ },
    { name: 'slow', testDir: 'tests', grep: /@slow/ },
    { name: 'bench', testDir: 'scripts/measure', testMatch: '*.bench.ts' },
    { name: 'soak', testDir: 'scripts/measure', testMatch: '*.soak.ts', timeout: 3_600_000 },
  ],
});
