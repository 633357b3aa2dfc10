import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { homePaths } from '#shared/node/paths'
import { openSettings } from '../kernel/settings-store'
import { removeChannel, saveChannel, withoutSecrets } from './editor'

const CONFIG = `{
  "channels": [
    { "id": "broken", "kind": "slak" },
    {
      "id": "lab", // The whole team
      "kind": "feishu",
      "url": "\${env:FEISHU_URL}",
      "secret": "s3cret",
      "proxy": "me:s3cret@127.0.0.1:7890"
    },
    { "id": "ops", "kind": "webhook", "url": "http://127.0.0.1/\${env:PATH_PART}?key=s3cret", "proxy": "socks5://me:s3cret@127.0.0.1:1" }
  ]
}`

function open(language: any = 'en', config = CONFIG) {
  const paths = homePaths(mkdtempSync(join(tmpdir(), 'belfry-channels-')))
  writeFileSync(paths.config, config)
  const settings = openSettings(paths.config, language)
  onTestFinished(() => {
    settings.close()
    rmSync(paths.home, { recursive: true })
  })
  return { paths, context: { paths, settings } as any, settings, text: () => readFileSync(paths.config, 'utf8') }
}

it('gives the page references, and no secret that was written out', () => {
  const views = open().settings.current.channels.map(withoutSecrets)
  expect(JSON.stringify(views)).not.toContain('s3cret')
  expect(views).toMatchObject([
    { values: { url: '${env:FEISHU_URL}' }, hidden: ['secret', 'proxy'] },
    { hidden: ['url', 'proxy'] },
  ])
})

it('edits and removes the right entry beside a broken one, keeping comments and kept secrets', () => {
  const { context, settings, text } = open()
  const values = { id: 'team', kind: 'feishu', url: '${env:FEISHU_URL}' }
  expect(saveChannel(context, { values, replaces: 'lab', keep: ['secret'] })).toEqual({ mistakes: {} })
  removeChannel(context, 'ops')
  expect(settings.current.channels).toEqual([{ ...values, secret: 's3cret', enabled: true, minSeverity: 'info' }])
  expect(text()).toMatch(/"broken".*The whole team/s)
})

it('names each mistake by its field, in the language of the person, and saves nothing', () => {
  const { context, text } = open('zh-CN')
  const { mistakes } = saveChannel(context, { values: { id: 'ops', kind: 'email', host: 'x', port: 0 }, keep: [] })
  expect(mistakes).toEqual({ id: '与另一个渠道重名', port: '应为 1 到 65535 的端口号', to: '必须填写' })
  expect(text()).toBe(CONFIG)
})

it('changes only what the form changed, beside what the file got meanwhile', () => {
  const config = '{"channels": [{"id": "a", "kind": "WEBHOOK", "url": "http://h/old", "headers": {"A": "x"}}]}'
  const { paths, context, settings, text } = open('en', config)
  const opened = withoutSecrets(settings.current.channels[0]!)
  const save = (changes, winner?) =>
    saveChannel(context, {
      values: { ...opened.values, ...changes },
      replaces: 'a',
      keep: opened.hidden,
      opened,
      winner,
    })
  const meanwhile = config.replace('old"', 'new", "minSeverity": "warning"')
  writeFileSync(paths.config, meanwhile)

  const changes = { minSeverity: 'critical', headers: { B: 'y' } }
  expect(save(changes).conflicts).toEqual([{ path: ['minSeverity'], mine: 'critical', theirs: 'warning' }])
  expect(text()).toBe(meanwhile)
  expect(save(changes, 'theirs')).toEqual({ mistakes: {} })
  expect(text()).toBe(meanwhile.replace('"A": "x"', '"B": "y"'))
})

it('removes a channel that stands before a broken one', () => {
  const { context, text } = open('en', '{"channels": [{"id": "a", "kind": "ntfy", "topic": "t"}, {"id": "b"}]}')
  removeChannel(context, 'a')
  expect(text()).toBe('{"channels": [{"id": "b"}]}')
})

it('removes the channel that is in use, and not a namesake that was put before it', () => {
  const [old, added] = ['old', 'added'].map((topic) => ({ id: 'phone', kind: 'ntfy', topic }))
  const { context, settings, text } = open('en', JSON.stringify({ channels: [old] }))
  settings.edit([{ path: ['channels'], value: [added, old] }])
  expect(settings.current.channels).toMatchObject([old, added])
  removeChannel(context, 'phone')
  expect(JSON.parse(text()).channels).toEqual([added])
})
