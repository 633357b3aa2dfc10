import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { parseJson } from '#shared/input/parse-json'
import { savePrivateCopy } from '#shared/node/write-file'
import { installPaths } from '../../kernel/install-paths'
import { createCapture } from '../run/capture'
import { createJudge } from '../run/judge'
import { temporaryFolder, write } from '../testing/app'
import { checksFile, ownChecksFile } from './entries'
import { loadChecks } from './load'

const options = { env: { PORT: '8080', WORD: 'hunter22' }, language: 'en', defaultIntervalSeconds: 30 } as const
const tcp = { kind: 'tcp', host: 'localhost', port: 8080 }

function load(content, language = 'en', file = checksFile('c.json')) {
  const text =
    typeof content === 'string' ? content : `[\n${content.map((entry) => JSON.stringify(entry)).join(',\n')}\n]`
  const { plans, problems } = loadChecks(file, { ...options, language } as any, parseJson('c.json', text, 'en'))
  return {
    plans,
    ids: plans.map((plan) => plan.id),
    problems: problems.map(({ line, message }) => `${line}: ${message}`),
  }
}

describe('a file of the earlier plugin', () => {
  it('keeps its ids, defaults and clamping', () => {
    const checks = [
      { ...tcp, name: 'Robot', _comment: 'x', expect: null },
      { ...tcp, id: ' a ', intervalSeconds: null },
      { ...tcp, id: 'a', intervalSeconds: '10', timeoutMs: 1 },
      { ...tcp, id: 7, intervalSeconds: 1e9, timeoutMs: 60_000, enabled: false },
      { ...tcp, id: '', intervalSeconds: 0.2 },
    ]
    const { plans, problems } = load(JSON.stringify({ intervalSeconds: 99, version: 1, checks }))
    expect(problems).toEqual([])
    expect(plans.map((plan) => [plan.id, plan.intervalMs, plan.timeoutMs, plan.enabled])).toEqual([
      ['check-0', 30_000, 15_000, true],
      ['a', 5000, 5000, true],
      ['a-2', 10_000, 500, true],
      ['7', 3_600_000, 60_000, false],
      ['check-4', 1000, 1000, true],
    ])
  })

  it('takes notes wherever they are, and runs a check with a stray key but says so', () => {
    const rules = { _comment: 'x', port: { max: 1, min: null, comment: 'y', 说明: 'z' }, 电量: { equals: null } }
    const { plans, problems } = load([
      { ...tcp, owner: 'lab', 负责人: '王', expect: rules },
      { kind: 'command', command: ['ls'], cwd: '' },
      { ...tcp, retries: 3 },
      { kind: 'ssh', host: 'robot', login: 'pi' },
    ])
    expect(plans.map((plan) => plan.id)).toEqual(['check-0', 'check-1', 'check-2'])
    expect(plans[0].definition.expect).toEqual({ port: { max: 1 }, 电量: { equals: null } })
    expect(problems).toEqual([
      expect.stringMatching(/^4: \[2\].retries: .*runs without it/),
      '5: [3].login: is not a known setting',
    ])
  })

  it('falls back on a built-in check that minds the disk and memory, not a busy processor', () => {
    const [plan] = load('[]').plans
    expect(plan).toMatchObject({ id: 'hardware', source: 'builtIn', alert: { severity: 'warning' } })
    const faults = (cpu, memory, disk) =>
      createJudge(plan.definition, createCapture([]))(
        { data: { cpu: { usagePercent: cpu }, memory: { usedPercent: memory }, disk: [{ usedPercent: disk }] } },
        'en',
      ).faults
    expect(faults(100, 92, 90)).toEqual([])
    expect(faults(5, 99, 99.5)).toEqual(['disk[0].usedPercent:max', 'memory.usedPercent:max'])
  })
})

describe('mistakes', () => {
  it.each([
    [{ kind: 'htp' }, /^3: \[1\].kind: "htp" is not one of .*did you mean "http"/],
    [{ kind: 'hardware', metrics: ['cpus'] }, /^3: \[1\].metrics\[0\]: .*did you mean "cpu"/],
    [{ ...tcp, expect: { x: 5 } }, /^3: \[1\].expect.x: must be an object/],
    [{ ...tcp, expect: { x: null } }, /^3: \[1\].expect.x: must be an object/],
    [{ ...tcp, expect: { x: { mni: 5 } } }, /^3: \[1\].expect.x.mni: .*did you mean "min"/],
    [{ ...tcp, expect: { x: { min: 5, max: 1 } } }, /no value can pass/],
    [{ ...tcp, interval: 5 }, /did you mean "intervalSeconds"/],
    [{ kind: 'http', url: 'robot/status' }, /url: must be a URL that starts with/],
    [{ kind: 'command', command: 'ls -l' }, /command: must be a list/],
    [{ ...tcp, host: '${env:NOPE}' }, /host: the environment variable NOPE is not set/],
    [{ ...tcp, port: '${env:WORD}' }, /port: must be a number, not \$\{env:WORD\}$/],
    ['text', /^3: \[1\]: must be an object/],
  ])('reports %j and runs the others', (entry, message) => {
    const { ids, problems } = load([{ ...tcp, id: 'good' }, entry])
    expect(ids).toEqual(['good'])
    expect(problems).toEqual([expect.stringMatching(message)])
  })

  it('words the messages of a schema in Chinese too', () => {
    expect(load([{ kind: 'http', url: 'x' }], 'zh-CN').problems[0]).toContain('必须是以 http://')
  })

  it.each([
    ['', /is empty/],
    ['[{"kind": "tcp", "ho', /half written/],
    ['[{"id": "a", "kind": "file", "path": "D:\\robot\\x.json"}]', /backslash/],
    ['{"check": []}', /did you mean "checks"/],
    ['[{"id": "a", "kind": "tcp"}]', /is required/],
  ])('keeps the last good checks when the file is %j', (text, message) => {
    const file = checksFile('c.json')
    const good = load([{ ...tcp, id: 'a' }], 'en', file).plans
    const { plans, problems } = load(text, 'en', file)
    expect(plans).toEqual(good)
    expect(problems[0]).toMatch(message)
  })

  it('ends a check only by a file without mistakes, or by an edit from the dashboard, also after a restart', () => {
    const path = join(temporaryFolder(), 'c.json')
    const started = () => ownChecksFile(path, savePrivateCopy)
    const [a, b, c] = ['a', 'b', 'c'].map((id) => ({ ...tcp, id }))
    load([a, b, tcp], 'en', started())
    expect(load('[', 'en', started()).ids).toEqual(['a', 'b', 'check-2'])
    expect(load([{ ...a, checks: [b] }], 'en', started())).toMatchObject({
      ids: ['a', 'b', 'check-2'],
      problems: [expect.stringContaining('stay in force: b, check-2')],
    })
    expect(load(`[${JSON.stringify(a)} ${JSON.stringify(c)}]`, 'en', started()).ids).toEqual(['a', 'b', 'check-2', 'c'])

    const running = started()
    load([a, b, 'wrong'], 'en', running)
    running.noteEdit()
    expect(load([a, 5, 'wrong'], 'en', running).ids).toEqual(['a', 'check-2', 'c'])
    expect(load([c], 'en', started()).ids).toEqual(['c'])
    expect(load('', 'en', started()).ids).toEqual(['c'])
  })

  it('drops a dependency that is unknown or circular, and still runs the check', () => {
    const { plans, problems } = load([
      { ...tcp, id: 'wifi', dependsOn: 'robot' },
      { ...tcp, id: 'robot', dependsOn: ['wifi', 'wfii'] },
    ])
    expect(plans.map((plan) => plan.dependsOn)).toEqual([['robot'], []])
    expect(problems).toEqual([expect.stringContaining('circle'), expect.stringContaining('did you mean "wifi"')])
  })

  it('gives any JSON either a plan or a problem, under ids that differ', () => {
    const entry = fc.oneof(
      fc.jsonValue(),
      fc.record({
        kind: fc.constant('hardware'),
        id: fc.constantFrom('a', 'a-2', 'check-1', null),
        intervalSeconds: fc.jsonValue(),
      }),
    )
    fc.assert(
      fc.property(fc.array(entry, { minLength: 1 }), (entries) => {
        const { plans, ids, problems } = load(entries)
        expect(new Set(ids).size).toBe(ids.length)
        expect(plans.filter((plan) => plan.source === 'user').length + problems.length).toBeGreaterThan(0)
        for (const plan of plans) expect(plan.intervalMs).toBeGreaterThanOrEqual(1000)
      }),
      { seed: 1 },
    )
  })
})

it('reads a file as people save it like the clean one', () => {
  const definitions = (content) => {
    const file = write(join(temporaryFolder(), 'c.json'), content)
    const { plans, problems } = loadChecks(checksFile(file), options)
    return [plans.map((plan) => plan.definition), problems]
  }
  const typed = '\uFEFF// mine\r\n[{"kind": "TCP", "host": " localhost", "port": "8080",},]'
  for (const content of [typed, Buffer.from(typed, 'utf16le'), [{ ...tcp, port: '${env:PORT}' }]]) {
    expect(definitions(content)).toEqual(definitions([tcp]))
  }
})

it('ships an example with every kind and no mistake', () => {
  const file = join(installPaths.resources, 'examples', 'runtime-checks.json')
  const { plans, problems } = loadChecks(checksFile(file), { ...options, env: {} })
  expect(problems).toEqual([])
  expect(new Set(plans.map((plan) => plan.kind)).size).toBe(7)
})
