import { expect, test } from 'vitest'
import { VERSION } from '#shared/version'
import { diagnose } from './diagnose'

function causes(fileProblems: string[], problems: string[]) {
  const installation = { dshVersion: '0.1.0-rc.8', hasPnpm: true, profiles: [], desktopProfile: null }
  const hub = { url: '', version: VERSION, summary: { problems, cautions: [] } }
  const findings = diagnose(
    { installation, hub, fileProblems, toasts: 'available', channels: 0, night: [] } as any,
    'en',
  )
  return findings.map(({ cause }) => cause).filter((cause) => cause.includes('config.json'))
}

test('the files are called fine only when the app agrees, and a mistake that both see is named once', () => {
  expect(causes([], [])).toEqual(['config.json and runtime-checks.json have no mistakes'])
  expect(causes([], ['config.json: unset'])).toEqual(['config.json: unset'])
  expect(causes(['config.json: typo'], ['config.json: typo'])).toEqual(['config.json: typo'])
})

test('caught errors are a note with their count and the log', () => {
  const installation = { profiles: [] }
  const evidence = {
    installation,
    night: [],
    fileProblems: [],
    toasts: 'available',
    errors: { app: 3 },
    logFile: '/x/belfry.log',
  }
  expect(diagnose(evidence as any, 'en')).toContainEqual(
    expect.objectContaining({ level: 'note', cause: expect.stringMatching(/caught 3 .* \/x\/belfry\.log$/) }),
  )
})
