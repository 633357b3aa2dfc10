import { valueAt } from '../input/json-path'
import { LANGUAGES } from '../messages/define'
import type { Language } from '../messages/define'
import { inputMessages } from '../messages/input'
import { isRecord } from '../records'
import { LiveFile } from './live-file'

const hasItems = (list: unknown) => Array.isArray(list) && list.length > 0

/** `config.json`, which the app and the plugin both follow. */
export const configFile = (path: string): LiveFile =>
  new LiveFile(path, {
    misfit: (value, language) =>
      isRecord(value) ? undefined : { path: [], message: inputMessages[language].notAnObject },
    mustStay: (value) => hasItems(valueAt(value, ['channels'])) || hasItems(valueAt(value, ['plugin', 'feedforward'])),
  })

/** The language that the file's value asks for. */
export function languageIn(config: unknown): Language | undefined {
  const named = valueAt(config, ['language'])
  return LANGUAGES.find((known) => typeof named === 'string' && known.toLowerCase() === named.toLowerCase())
}
