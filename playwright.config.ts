import { defineConfig } from '@playwright/test'

export default defineConfig({
  testDir: 'e2e',
  testMatch: '**/*.spec.ts',
  outputDir: 'test-results/e2e',
  // The specs spend much of their time waiting, so two cores carry four.
  workers: 4,
  retries: 0,
  forbidOnly: !!process.env.CI,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  reporter: 'list',
  // The installs take longest, so they start first.
  projects: [{ testMatch: 'install/*.spec.ts' }, { testIgnore: 'install/**' }],
  use: { locale: 'en-US', actionTimeout: 30_000, screenshot: 'only-on-failure' },
})
