import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join, relative, sep } from 'node:path'
import { describe, expect, test } from 'vitest'
import { resolveSettings } from '#shared/config/resolve'
import { settingsSchema } from '#shared/config/settings'
import { parseJson } from '#shared/input/parse-json'
import { homePaths } from '#shared/node/paths'
import manifest from '../package.json' with { type: 'json' }
import { checksFile } from '../src-main/checks/file/entries'
import { loadChecks } from '../src-main/checks/file/load'
import { createProgram } from '../src-main/cli/program'
import { root } from './support/paths'

const pages = [
  'README.md',
  'README.zh-CN.md',
  'CHANGELOG.md',
  ...readdirSync(join(root, 'docs'), { recursive: true }).map((name) => `docs/${name}`),
].filter((name) => name.endsWith('.md'))
/** The manual is also read from an installed package, where a link to the source leads nowhere. */
const SHIPPED = [...manifest.files, 'README.md', 'LICENSE']
const read = (file: string) => readFileSync(file, 'utf8')
const withoutCode = (text: string) => text.replace(/^```[^]*?^```/gm, '')
/** Every name is set, to something that passes for a URL too. */
const env = new Proxy({}, { get: () => 'http://127.0.0.1:1/value' })

const PROBLEMS_IN = {
  'config.json': (document: any) =>
    resolveSettings(settingsSchema, document.value, {
      language: 'en',
      env,
      keepsReferences: (path) => path[0] === 'channels',
    }).issues,
  'runtime-checks.json': (document: any) =>
    loadChecks(checksFile('example'), { env, language: 'en', defaultIntervalSeconds: 30 }, document).problems,
}

function expectValid(file: string, text: string) {
  const document = parseJson(file, text, 'en')
  expect(document).toMatchObject({ kind: 'ok' })
  expect(PROBLEMS_IN[file](document), text).toEqual([])
}

const anchorsOf = (file: string) =>
  [...withoutCode(read(file)).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  )

test.each(Object.keys(PROBLEMS_IN))('the shipped example of %s is valid', (file) => {
  expectValid(file, read(join(root, 'resources', 'examples', file)))
})

describe.each(pages)('%s', (page) => {
  const file = join(root, page)
  const text = read(file)

  test('has only valid examples, commands and links', () => {
    for (const [, name, example] of text.matchAll(/^ *```jsonc ?(.*)\n([^]*?)^ *```/gm)) {
      expect(Object.keys(PROBLEMS_IN)).toContain(name)
      expectValid(name, example)
    }

    const program = createProgram({ paths: homePaths('.'), language: 'en' })
    for (const [line, rest] of text.matchAll(/(?:^|`)belfry ([a-z][^`#\n]*)/gm)) {
      let command = program
      for (const word of rest.split(' ')) command = command.commands.find((sub) => sub.name() === word) ?? command
      expect(command, line).not.toBe(program)
      for (const option of rest.match(/--[a-z-]+/g) ?? []) expect(command.helpInformation(), line).toContain(option)
    }

    for (const [link, path, anchor] of withoutCode(text)
      .replace(/`.*?`/g, '')
      .matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)) {
      const target = path ? join(dirname(file), path) : file
      expect(existsSync(target), link).toBe(true)
      expect(SHIPPED, link).toContain(relative(root, target).split(sep)[0])
      if (anchor) expect(anchorsOf(target), link).toContain(anchor)
    }
  })
})
