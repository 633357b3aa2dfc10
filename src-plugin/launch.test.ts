import { expect, test } from 'vitest'
import { describeLaunch } from './launch'

test.each([
  ['headless task', 'headless'],
  ['web --port 0', 'web'],
  ['night-2 --profile x', 'night-2'],
  ['--profile headless task', 'headless'],
  ['--patch a.yml --profile=web', 'web'],
  ['--help', undefined],
])('dsh %s runs the profile %s', (line, profile) => {
  expect(describeLaunch(['node', 'dsh', ...line.split(' ')]).profile).toBe(profile)
})

test('a host that names its profile is believed', () => {
  const host: any = { get: (service: string) => ({ profileContext: { name: 'desktop' } })[service] }
  expect(describeLaunch(['electron', 'host.js', 'serve'], host).profile).toBe('desktop')
})
