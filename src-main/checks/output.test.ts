import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { CONTENT_KINDS } from '#shared/checks/content'
import { pathTo } from '#shared/checks/data-path'
import { definitionSchema } from '#shared/checks/definition'
import { serve } from '../net/testing/servers'
import { ruleMistakes } from './file/rule-mistakes'
import { validate } from './file/validate'
import { readOutput } from './output'
import { createCapture } from './run/capture'
import { createJudge } from './run/judge'
import { temporaryFolder, write } from './testing/app'
import { runCheck } from './testing/run'

async function judged(text: string, rules: object, more: object = {}, language: any = 'en') {
  const check: any = definitionSchema.parse({ kind: 'mqtt', url: 'x', topic: 'x', expect: rules, ...more })
  return createJudge(check, createCapture([]))(await readOutput(text, check, language), language)
}

const absent = { exists: false }
const yaml = { yaml: true }
const LOST = 'A message was lost!!!\n\ttotal count change:1\n\ttotal count: 1---\n'
const ARM = JSON.stringify({
  joints: [
    { name: 'base', heat: 40, alarm: null, codes: [] },
    { name: 'elbow', heat: 90, alarm: 'hot', codes: [7] },
    { name: 'wrist', heat: 95, codes: [] },
  ],
  faults: { 'motor.left': 'stalled' },
  none: [],
  note: 'fine',
})

describe('paths', () => {
  it.each<[string, object, string]>([
    ['joints[*].heat', { max: 100 }, ''],
    ['joints[*].heat', { max: 80 }, 'joints[1].heat 90 is above 80 (and 1 more)'],
    ['joints[*].alarm', absent, 'joints[1].alarm should be absent, but is "hot"'],
    ['joints[].error', absent, ''],
    ['joints[*].alarm', { excludes: 'x' }, 'joints[2].alarm is missing'],
    ['joints[*].name', { includes: 'wrist', excludes: 'claw' }, ''],
    ['joints[*].name', { equals: ['base', 'elbow', 'wrist'] }, ''],
    ['joints[*].name', { excludes: 'wrist' }, 'contains "wrist"'],
    ['joints', { excludes: 'wrist' }, 'holds objects or lists'],
    ['joints', { excludes: { name: 'claw' } }, ''],
    ['none', { excludes: 'wrist' }, ''],
    ['joints[*].codes', { excludes: 7 }, 'joints[1].codes contains 7'],
    ['joints[*].codes[*]', { max: 5 }, 'joints[1].codes[0] 7 is above 5'],
    ['$.joints[-1].name', { equals: 'wrist' }, ''],
    ['joints[-4]', {}, 'is missing'],
    ['faults.motor.left', absent, 'but is "stalled"'],
    ['faults["motor.left"]', { equals: 'stalled' }, ''],
    ["$['faults'].*", absent, 'faults["motor.left"] should be absent'],
    ['faults.motor.right', absent, ''],
    ['joints.alarm', absent, 'joints is a list'],
    ['note.error', absent, 'note is text'],
    ['none[*].alarm', absent, ''],
    ['none[*]', { excludes: 1 }, ''],
    ['none[*]', { includes: 1 }, 'lacks 1'],
    ...[{}, { exists: true }, { max: 1 }, { equals: 1 }, { contains: '' }].map((rule): any => [
      'none[*].a',
      rule,
      'empty',
    ]),
    ...[absent, { excludes: 1 }, { max: 1 }].map((rule): any => ['jionts[*].a', rule, 'no list at jionts']),
  ])('%s %j, in a rule and in a pick', async (path, rule, reason) => {
    for (const [name, more] of [[path], ['x', { fields: { x: path } }]] as const) {
      const { state, reasons, faults } = await judged(ARM, { [name]: rule }, more)
      expect([state, reasons.join()]).toEqual([reason ? 'failing' : 'ok', expect.stringContaining(reason)])
      expect(faults.map((id) => id.replace(/:\w+$/, ''))).toEqual(reasons.map(() => name))
    }
  })

  it('keeps each item of a pick in its place, and goes on from a pick', async () => {
    const fields = { 'arm.alarms': 'joints[*].alarm' }
    const { data, state } = await judged(ARM, { 'arm.alarms.length': { equals: 3 } }, { fields })
    expect([state, data]).toEqual(['ok', { 'arm.alarms': [null, 'hot', null] }])
  })

  it('shows no secret that only a wildcard leads to', async () => {
    const text = '{"env": {"password": "hunter22"}}'
    const verdicts = [
      await judged(text, { 'env.*': { equals: 'x' }, payload: { contains: 'x' } }),
      await judged(text, { all: absent }, { fields: { all: 'env.*' } }),
    ]
    expect(verdicts.map(({ state }) => state)).toEqual(['failing', 'failing'])
    expect(JSON.stringify(verdicts)).not.toContain('hunter22')
  })
})

it.each<[string, object, object?]>([
  ['{"battery": 81, "temperature": NaN}', { battery: { equals: 81 } }],
  ["{'ok': True, 'error': None, 'at': (1, -inf), 1: 'it\\'s'}", { ok: { equals: true }, error: absent }],
  ['{"n":1}\r\n{"n":2}\r\n', { length: { equals: 2 }, '[-1].n': { equals: 2 }, '[*].error': absent }],
  ['{"n":1,"mode":"a"}\n', { '[-1].n': { equals: 1 }, '[*].n': { max: 1 }, '[*].error': absent }],
  ['Welcome!\n[INFO] [17.5] up\n[1] 4242\n{\n "a": [\n1]\n}\nBye.\n', { 'a[0]': { equals: 1 }, b: absent }],
  ['\u001B[32mready\n\u001B[0m{"a":1}\0', { a: { equals: 1 } }],
  ['ROS is ready\n42\n', { payload: { equals: 42 } }, { json: true }],
  [`${LOST}${LOST}percentage: 0.81\n---\n${LOST}`, { '': { equals: { percentage: 0.81 } } }, yaml],
  [`${LOST}0.81\n---\n`, { payload: { equals: 0.81 } }, yaml],
  ['Welcome to the rover\n * see: docs\n[WARN] [1.5] [n]: slow\na: 1\nBye now.\n', { '': { equals: { a: 1 } } }, yaml],
  ['Welcome\n0.81\n---', { x: { min: 0.8 } }, { ...yaml, fields: { x: '$' } }],
  ['WARNING: slow: 2 s\n0.81\n---', { payload: { equals: 0.81 } }, yaml],
  ['欢迎\na: 1\n再见\n', { a: { equals: 1 } }, yaml],
  ['a: 1\rb: 2\r', { b: { equals: 2 } }, yaml],
  ['loading\r{"b": 2}', { b: { equals: 2 } }],
  ['  a: 1\n  b: 2\n', { b: { equals: 2 } }, yaml],
  ['idle\n---\n', { payload: { equals: 'idle' } }, yaml],
  ['true', { payload: { equals: true } }],
  ['True\n', { payload: { equals: true } }],
  ['true', { payload: { equals: 'true' } }],
  ['true', { x: { equals: true } }, { fields: { x: '' } }],
  ['1.10', { payload: { equals: '1.10', max: 2 }, 'payload.length': { equals: 4 } }],
  ['"OK"', { payload: { equals: 'OK' } }],
  ['OK\n', { payload: { equals: 'OK' } }],
  ['{"mode": "ready"}', { payload: { contains: '"mode": "ready"' } }],
  ['{"mode": "ready"}', { payload: { contains: 'ready' } }, { fields: { x: 'mode' } }],
  ['status:\n- level: "\\0"\n- level: "\\x01"\n- level: !!binary AA==', { 'status[*].level': { max: 1 } }, yaml],
  ['{"level": "\\u0000"}', { level: { equals: 0, max: 1 } }],
])('%j passes %j', async (text, rules, more) => {
  expect((await judged(text, rules, more)).reasons).toEqual([])
})

it.each<[string, object, string, object?]>([
  ['{"a": NaN}', { a: { exists: true } }, 'a is "NaN", not a number'],
  ['{"a": NaN}', { a: { contains: 'N' } }, 'not a number'],
  ['{"a": -Infinity}', { a: { max: 1 } }, 'not a number'],
  ['{"a": null}', { a: { contains: 'null' } }, 'does not contain'],
  ['{"a": "\\n"}', { a: { max: 80 } }, 'not a number'],
  ['level: "\\x02"', { level: { max: 1 } }, 'level 2 is above 1', yaml],
  ["a: [1, '...']", { a: { excludes: 2 } }, 'only a part', yaml],
  ['{"a": 1}', { payload: {} }, 'payload is missing'],
  ['{"payload": "x", "b": "ready"}', { payload: { contains: 'ready' } }, 'does not contain'],
  ['{"error": 1}', { 'payload.error': absent }, 'should be absent'],
  ['{"error": 1}', { x: absent }, 'should be absent', { fields: { x: 'payload.error' } }],
  ['{"ok":1}\n{"error":1}', { error: absent }, '$ is a list'],
  ['{"error":true}', { '[*].error': absent }, 'should be absent'],
  ['{"\uFFFD\uFFFD": 1}', { 故障: absent }, 'set "encoding"'],
  ['null', { error: absent }, 'one plain value'],
  ['command not found', { error: absent }, 'one plain value', yaml],
  ['', { error: absent }, 'not JSON: there is no content'],
  [LOST, {}, 'not YAML: there is no content', yaml],
  ['error: hot', { error: absent }, 'not JSON: line 1, column 1: a value is expected: error: hot'],
  ['<html>\n<script>\n{"a":1}\n</script>', { error: absent }, 'HTML'],
  ['{\n "a": 1\n "b": 2\n}', { error: absent }, 'line 3, column 2: a comma or a closing bracket is expected: "b": 2'],
  ['{"a": [\n{"b": 1}\n', { error: absent }, 'line 2, column 9: it ends too early'],
  ['{"b": 1}\n]}', { error: absent }, 'only a part'],
  ['{"b": 1}\n{"error', { '[*].error': absent }, 'line 2'],
  ['{"b": 1} error', { error: absent }, 'other text follows'],
  ['a: 1\nb 2\n', {}, 'not YAML: line 2, column 1: a colon is expected: b 2', yaml],
  ['Hello\na:\n\tb: 1', {}, 'line 3, column 1: it is indented with a tab', yaml],
  ['a: [1, 2', {}, 'a bracket is not closed', yaml],
  ['  error: 1\nb: 2', {}, 'not YAML: line 2', yaml],
])('%j fails %j', async (text, rules, reason, more) => {
  expect(await judged(text, rules, more)).toMatchObject({
    state: 'failing',
    reasons: [expect.stringContaining(reason)],
  })
  expect((await judged(text, rules, more, 'zh-CN')).reasons[0]).toMatch(/\p{Script=Han}|>/u)
})

it.each<[Buffer, object, object, string[]]>([
  [Buffer.from('{"error":"hot"}\n'), { expect: { '$.error': absent } }, { error: 'hot' }, ['$.error:exists']],
  [Buffer.from(`${LOST}level: "\\0"\n---\n`), { ...yaml, expect: { level: { max: 1 } } }, { level: 0 }, []],
  [Buffer.from('7b2261223a22d7b4ccac227d', 'hex'), { encoding: 'gbk', json: true }, { a: '状态' }, []],
  [Buffer.from('\uFEFF{"a":"状态"}', 'utf16le'), { encoding: 'gbk', json: true }, { a: '状态' }, []],
  [Buffer.from('Bad Gateway'), { expect: { error: absent } }, {}, ['error:missing']],
])('reads %s alike from a reply, a command and a file', async (bytes, more: any, data, faults) => {
  const path = write(join(temporaryFolder(), 'bytes'), bytes)
  const sources = {
    http: { url: (await serve((_, response) => response.end(bytes))).url },
    command: { command: [process.execPath, '-e', 'process.stdout.write(fs.readFileSync(process.argv[1]))', path] },
    file: { path },
  }
  for (const [kind, source] of Object.entries(sources)) {
    const rules = { ...more.expect, [CONTENT_KINDS[kind].textKey]: { contains: '' } }
    expect(await runCheck({ kind, ...source, ...more, expect: rules }), kind).toMatchObject({ data, faults })
  }
})

it.each<[object, string]>([
  [{ fields: { a: 'a' }, expect: { error: absent } }, 'is not a name in'],
  ...['$..error', 'a[?(@.b)]', 'a[0:2]', 'a[0', 'a[left].b', 'a | b'].flatMap((path): any => [
    [{ expect: { [path]: absent } }, 'is not a path'],
    [{ fields: { x: path }, expect: { x: absent } }, 'is not a path'],
  ]),
  [{ command: 'ps aux | grep train.py' }, 'can never fail'],
  [{ command: ['sh', '-c', 'ps -ef | grep -q "train.py" && echo up'] }, 'can never fail'],
])('reports %j as a mistake', (more, message) => {
  const issues = validate({ kind: 'ssh', host: 'robot', command: 'true', ...more }, {}, 'en')
  expect(issues).toMatchObject([{ message: expect.stringContaining(message) }])
})

it('does not take what a hardware check was not asked to read as absent', async () => {
  const check = { kind: 'hardware', metrics: ['uptime'], expect: { 'gpu[1]': absent, 'errors[0]': absent } }
  expect((await runCheck(check)).reasons).toEqual(['gpu[1] is missing: this check does not read it'])
})

it.each(['ps aux | grep [t]rain', 'ps aux | grep train | grep -v grep', 'ps -e | grep nginx'])(
  'allows %s',
  (command) => {
    expect(validate({ kind: 'ssh', host: 'robot', command }, {}, 'en')).toHaveProperty('definition')
  },
)

it.each(['/arm/error', 'arm?.error', 'arm."e.r"', 'arm.e\\.r', '{.error}', '@.error', 'arm->error', 'errors［0］'])(
  'does not take %s, a path of another language, for a key that is absent',
  (path) => {
    const check = (rule: object, at = path): any => ({ kind: 'mqtt', url: 'x', topic: 'x', expect: { [at]: rule } })
    expect(ruleMistakes(check(absent), 'en')).toHaveLength(1)
    expect(ruleMistakes(check({ max: 1 }), 'en')).toEqual([])
    expect(ruleMistakes(check(absent, pathTo('', path)), 'en')).toEqual([])
  },
)

it.each([
  [` 10%|█ | 1/10 [00:01<00:09]{'loss': 9}`, 'loss 9 is above 1'],
  ['[rank 0] {"loss": 9}', 'loss 9 is above 1'],
  ['step 3: {"loss": 9', 'not JSON'],
  ['sent {"loss": 9} to the board', ''],
  ['saved {"path": "a"}', ''],
])('judges the latest record when the last line is %j', async (line, reason) => {
  const verdict = await judged(`{"loss": 0.3}\n{"loss": 0.2}\n${line}\n`, { '[-1].loss': { max: 1 } })
  expect([verdict.state, verdict.reasons.join()]).toEqual([reason ? 'failing' : 'ok', expect.stringContaining(reason)])
})

it.each([
  ['freeBytes', 25_273_532_416, { min: 50 * 2 ** 30 }, 'freeBytes 23.5 GiB is below 50 GiB'],
  ['freeBytes', 900, { min: 2 ** 20 }, 'freeBytes 900 B is below 1 MiB'],
  ['freeBytes', 2 ** 30 + 2 ** 20, { max: 2 ** 30 }, 'freeBytes 1.001 GiB is above 1 GiB'],
  ['rxBytesPerSecond', 3_500_000, { max: 2048 }, 'rx 3.34 MiB/s is above 2 KiB/s'],
])('scales the size %s of %d', async (name, value, rule, reason) => {
  expect((await judged(JSON.stringify({ [name]: value }), { [name]: rule })).reasons).toEqual([reason])
})

it('finds the keys that YAML merges in', async () => {
  const verdict = await judged('base: &base { error: hot }\narm:\n  <<: *base\n', { 'arm.error': absent }, yaml)
  expect(verdict.reasons).toEqual(['arm.error should be absent, but is "hot"'])
})

it.each([
  'ps -ef | grep -c train',
  'ps -eo pid,args | grep train',
  'sudo ps auxww | grep -E "train|eval"',
  'ps aux | grep train | head -1',
])('reports %s, which finds itself', (command) => {
  expect(ruleMistakes({ kind: 'ssh', host: 'x', command } as any, 'en')).toHaveLength(1)
})
