import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { stripComments } from 'jsonc-parser'
import { root } from '../../scripts/support/paths'

export interface Block {
  /** What follows the opening fence: `sh`, or `jsonc` and the name of a file. */
  label: string
  /** Without comments, so that a translation has the same lines. */
  lines: string[]
}

export const readPage = (page: string) => readFileSync(join(root, page), 'utf8')

/** Every code block of a page, in order. */
export const blocksOf = (page: string): Block[] =>
  Array.from(readPage(page).matchAll(/^ *```(.*)\n([^]*?)^ *```/gm), ([, label, text]) => ({
    label,
    lines: (label === 'sh' ? text.replace(/(^| )#.*/gm, '') : stripComments(text))
      .split('\n')
      .map((line) => line.trim())
      .filter(Boolean),
  }))
