import { printResults } from './table'
import type { Result } from './table'

/** Runs the parts that the command line names, or all of them, and prints their rows. */
export async function runParts(parts: Record<string, () => Promise<Result[]>>): Promise<void> {
  const [known, wanted] = [Object.keys(parts), process.argv.slice(2)]
  const unknown = wanted.find((name) => !known.includes(name))
  if (unknown) throw new Error(`There is no part named ${unknown}. There are: ${known.join(', ')}`)
  const results: Result[] = []
  for (const name of wanted.length > 0 ? wanted : known) results.push(...(await parts[name]!()))
  printResults(results)
}
