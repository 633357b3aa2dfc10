// Each file in reaction/ exports `measure(load)`. Name parts or loads to run only those: `reaction stop idle`.
import { readdirSync } from 'node:fs'
import { LOADS } from './support/load'
import type { Load } from './support/load'
import { printResults } from './support/table'
import type { Result } from './support/table'

const parts = readdirSync(new URL('reaction', import.meta.url)).flatMap((file) => /^(.+)\.ts$/.exec(file)?.[1] ?? [])
const wanted = process.argv.slice(2)
const known: string[] = [...parts, ...LOADS]
const unknown = wanted.find((name) => !known.includes(name))
if (unknown) throw new Error(`There is no part or load named ${unknown}. There are: ${known.join(', ')}`)

function chosen<Name extends string>(names: readonly Name[]): readonly Name[] {
  const named = names.filter((name) => wanted.includes(name))
  return named.length > 0 ? named : names
}

const results: Result[] = []
for (const part of chosen(parts)) {
  const { measure }: { measure(load: Load): Promise<Result[]> } = await import(`./reaction/${part}`)
  for (const load of chosen(LOADS)) results.push(...(await measure(load)))
}
printResults(results)
