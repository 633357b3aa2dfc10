import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { openSettings } from './settings'

function open(text, row) {
  const folder = mkdtempSync(join(tmpdir(), 'belfry-'))
  const file = join(folder, 'config.json')
  writeFileSync(file, text)
  const settings = openSettings(file, row)
  onTestFinished(() => settings.saved().then(() => rmSync(folder, { recursive: true })))
  onTestFinished(settings.follow(row))
  /** Saves, and reads at once as a reload of the plugin does. */
  function save(next) {
    writeFileSync(file, next)
    settings.follow(row)()
  }
  return { settings, file, save }
}

it('lets the row override single keys, and says where each mistake is', () => {
  const text = '{ "language": "en", "plugin": {\n"probeSeconds": "60", "staleMinutes": 5,\n"wachOnly": true } }'
  const { settings, file } = open(text, { staleMinutes: 7, reminderMinutes: 0 })
  expect(settings.current).toMatchObject({ probeSeconds: 60, staleMinutes: 7, reminderMinutes: 10 })
  expect(settings.problems.toSorted()).toEqual(
    [
      `${file}:3: plugin.wachOnly: is not a known setting; did you mean "watchOnly"?`,
      'cordis.patch.yml: reminderMinutes: must be at least 1',
    ].toSorted(),
  )
})

it.each([
  '{"plugin": {"watchOnly": tr',
  '',
  '[]',
  '\0\0\0',
  '{"plugin": 5}',
  '{"plugin": null}',
  '{"plugin": {"watchOnly": "maybe"}}',
  '{"plugin": {"watchOnly": null}}',
  '{"plugin": {"watchOnyl": true}}',
  '{"plugni": {"watchOnly": true}}',
])('keeps watchOnly when the file becomes %j, and starts on it', (text) => {
  const { settings, save } = open('{"plugin": {"watchOnly": true}}')
  save(text)
  expect(settings.current.watchOnly).toBe(true)
  save('{"plugin": {}}')
  expect(settings).toMatchObject({ current: { watchOnly: false }, problems: [] })
  expect(open(text, 'not a row').settings.current.probeSeconds).toBe(30)
})

it('follows the file', async () => {
  const { settings, file } = open('{}')
  let changes = 0
  let saves = 0
  settings.onChange(() => changes++)
  const saveAndRead = () => {
    writeFileSync(file, `{"plugin": {"watchOnly": true}}${' '.repeat(++saves)}`)
    return settings.current.watchOnly
  }
  await expect.poll(saveAndRead, { timeout: 15_000, interval: 200 }).toBe(true)
  expect(changes).toBe(1)
})

it('keeps the rules of a file that is moved away, and says so', () => {
  const { settings, file } = open('{"language": "en", "plugin": {"feedforward": [{"pattern": "x"}]}}')
  rmSync(file)
  settings.follow(undefined)()
  expect(settings).toMatchObject({ current: { feedforward: [{ pattern: 'x' }] } })
  expect([settings.problems.length, settings.ruleProblems.length]).toEqual([1, 1])
})
