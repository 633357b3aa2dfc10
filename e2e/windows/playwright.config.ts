import { defineConfig } from '@playwright/test'
import everywhere from '../../playwright.config'

export default defineConfig({
  ...everywhere,
  testDir: '.',
  testMatch: '*.wine.ts',
  outputDir: '../../test-results/windows',
  fullyParallel: true,
  projects: undefined,
})
