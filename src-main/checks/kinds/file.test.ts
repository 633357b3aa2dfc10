import { execFileSync } from 'node:child_process'
import { utimesSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { temporaryFolder, write } from '../testing/app'
import { runCheck } from '../testing/run'

const check = (folder, more) => runCheck({ kind: 'file', path: 'beat', ...more }, { folder })

it('judges presence, size and age', async () => {
  const folder = temporaryFolder()
  const path = join(folder, 'beat')
  expect(await check(folder, {})).toMatchObject({ state: 'failing', faults: ['exists'], data: { path, exists: false } })
  expect((await check(folder, { exists: false, minSize: 5 })).state).toBe('ok')
  const written = Date.now() / 1000 - 600
  utimesSync(write(path, 'abc'), written, written)
  expect((await check(folder, { exists: false })).faults).toEqual(['exists'])
  const { data, reasons } = await check(folder, { minSize: 5, maxAgeSeconds: 60 })
  expect(Object.keys(data)).toEqual(['path', 'exists', 'size', 'mtimeMs', 'ageSeconds'])
  expect(reasons).toEqual([
    'the file has 3 bytes, fewer than 5',
    expect.stringMatching(/^the file was last written 6\d\d s ago, and the limit is 60 s$/),
  ])
})

it('picks fields from the content, also as PowerShell writes it', async () => {
  const folder = temporaryFolder()
  write(join(folder, 'beat'), Buffer.from('\uFEFF{"train": {"loss": 0.5}, "exists": 1}', 'utf16le'))
  expect((await check(folder, { fields: { loss: 'train.loss' } })).data).toMatchObject({ exists: true, loss: 0.5 })
  expect((await check(folder, { json: true })).data).toMatchObject({ exists: true, train: { loss: 0.5 } })
  write(join(folder, 'beat'), Buffer.alloc(3 * 2 ** 20))
  expect((await check(folder, { json: true })).reasons[0]).toMatch(/larger than 2 MiB/)
})

it.runIf(process.platform !== 'win32')('does not wait on a pipe', async () => {
  const folder = temporaryFolder()
  execFileSync('mkfifo', [join(folder, 'beat')])
  expect((await check(folder, { json: true })).reasons[0]).toMatch(/not a regular file/)
})
