import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, it, onTestFinished, vi } from 'vitest'
import { editJsonFile } from './edit-json-file'
import { remove } from './paths'

function fileWith(content: string | Buffer) {
  const folder = fs.mkdtempSync(join(tmpdir(), 'belfry-edit-'))
  onTestFinished(() => (vi.restoreAllMocks(), syncBuiltinESMExports(), remove(folder)))
  const file = join(folder, 'config.json')
  fs.writeFileSync(file, content)
  return { file, folder, edit: (value: unknown = 2) => editJsonFile(file, [{ path: ['a'], value }], 'en') }
}

const refuse = (code: string, syscall: string) => () => {
  throw Object.assign(new Error(code), { code, syscall })
}

it.each([
  ['UTF-8', (text) => Buffer.from(text)],
  ['UTF-8 with a BOM', (text) => Buffer.from(`\uFEFF${text}`)],
  ['UTF-16LE', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
  ['UTF-16BE', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16()],
])('keeps %s', (_, encode) => {
  const { file, edit } = fileWith(encode('{\r\n  "a": 1 // 机械臂\r\n}'))
  edit()
  expect(fs.readFileSync(file)).toEqual(encode('{\r\n  "a": 2 // 机械臂\r\n}'))
})

it.each([
  ['EPERM', 'rename', 'is open in another program, or is read-only'],
  ['ENOSPC', 'rename', 'is full'],
  ['EBUSY', 'open', 'is open in another program'],
  ['EACCES', 'open', 'no permission'],
])('names the cause of %s on %s, and leaves the file', (code, syscall, words) => {
  const { file, folder, edit } = fileWith('{"a": 1}')
  const spy = vi.spyOn(fs, `${syscall}Sync` as any).mockImplementation(refuse(code, syscall))
  syncBuiltinESMExports()
  expect(edit).toThrow(new RegExp(`^Nothing was saved.*${words}`))
  spy.mockRestore()
  expect([fs.readdirSync(folder), fs.readFileSync(file, 'utf8')]).toEqual([['config.json'], '{"a": 1}'])
})

it('does not overwrite what the program that held the file has saved', () => {
  const { file, edit } = fileWith('{"a": 1}')
  vi.spyOn(fs, 'renameSync').mockImplementationOnce(() => {
    fs.writeFileSync(file, '{"a": 1, "b": 1}')
    refuse('EPERM', 'rename')()
  })
  expect(edit).toThrow('has just saved')
  edit()
  expect(fs.readFileSync(file, 'utf8')).toBe('{"a": 2, "b": 1}')
})

it('does not grow a file past what can be read', () => {
  expect(() => fileWith('{}').edit('x'.repeat(2 ** 22))).toThrow('4 MiB')
})
