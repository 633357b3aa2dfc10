import { dirname, join } from 'node:path'
import { valueAt } from '../input/json-path'
import type { Versions } from '../input/versions'
import { LANGUAGES } from '../messages/define'
import type { Language } from '../messages/define'
import { inputMessages } from '../messages/input'
import { isRecord } from '../records'
import { copyOf, KeptCopy } from './kept-copy'
import type { SaveCopy } from './kept-copy'
import { LiveFile } from './live-file'

const hasItems = (list: unknown) => Array.isArray(list) && list.length > 0

/** The rules of one source: a profile's row, or `config`, which only version 0.1.0 writes. */
export const keptRules = (home: string, source: string, save?: SaveCopy): KeptCopy =>
  new KeptCopy(join(home, 'last-good-rules', `${source}.json`), save, 'rules')

/** `config.json`, which the app and the plugin both follow and keep. The command line gives no `save`. */
export function configFile(path: string, save?: SaveCopy): LiveFile {
  const format = {
    misfit: (value: unknown, language: Language) =>
      isRecord(value) ? undefined : { path: [], message: inputMessages[language].notAnObject },
    mustStay: (value: unknown) =>
      [['channels'], ['computers'], ['plugin', 'feedforward']].some((list) => hasItems(valueAt(value, list))),
    inherited() {
      const feedforward = keptRules(dirname(path), 'config').read()
      return hasItems(feedforward) ? { plugin: { feedforward } } : undefined
    },
  }
  return new LiveFile(path, format, copyOf(path, save))
}

/** The language that the file asks for. */
export function languageIn({ current, kept, unusable }: Versions): Language | undefined {
  const named = valueAt(unusable ? (kept ?? unusable.meant) : current, ['language'])
  return LANGUAGES.find((known) => typeof named === 'string' && known.toLowerCase() === named.toLowerCase())
}
