import type { CheckQuestion } from '#shared/api/checks'
import { splitPath } from '#shared/checks/data-path'
import { deviceMessages } from '#shared/messages/devices'
import type { Language } from '#shared/messages/define'
import { type HostKey, openSshTarget, UnknownHostKey } from '../../../net/ssh'
import { type CreateDriver, failure, type Reading, type Run } from '../../kind'
import { readCommandOutput } from '../../output'
import { withAdmission } from '../admission'
import { readInTime } from '../in-time'
import { createLinuxReader } from './linux-readings'

const tokenOf = ({ host, fingerprint }: HostKey) => `${host} ${fingerprint}`

function questionAbout(key: HostKey, language: Language): CheckQuestion {
  const say = deviceMessages[language]
  const [title, text] = [say.hostKeyTitle(key.host), say.hostKeyText(key.type)]
  return { token: tokenOf(key), title, text, detail: key.fingerprint, action: say.hostKeyAction }
}

export const createDriver: CreateDriver<'ssh'> = (services) => ({
  open(definition, place) {
    const { command, keyFile, diskPaths, encoding, expect = {} } = definition
    const target = openSshTarget({ ...definition, keyFile: keyFile && place.resolvePath(keyFile) }, services)
    const readLinux = createLinuxReader({
      diskPaths: diskPaths?.length ? diskPaths : ['/'],
      needsTemperature: Object.keys(expect).some((path) => splitPath(path)[0] === 'temperatureC'),
    })
    let shown: { key: HostKey; language: Language } | undefined

    async function readHost(signal: AbortSignal, { language, askedAt }: Run): Promise<Reading> {
      try {
        const connection = await target.connect(signal, askedAt)
        shown = undefined
        const reading = command?.length
          ? await readCommandOutput(await connection.run(command, signal, encoding), definition, language)
          : await readLinux(async (script) => (await connection.run(script, signal)).stdout, language)
        return withAdmission(reading, await target.whyNoNewConnection(signal), language)
      } catch (error) {
        shown = error instanceof UnknownHostKey ? { key: error.key, language } : undefined
        if (!(error instanceof UnknownHostKey)) throw error
        return { ...failure(error.fault, error.describe(language)), question: questionAbout(error.key, language) }
      }
    }

    return {
      get host() {
        return target.address
      },
      read: (run) => readInTime(run, (signal) => readHost(signal, run)),
      async accept(token) {
        if (!shown || tokenOf(shown.key) !== token) throw new Error(deviceMessages[shown?.language ?? 'en'].hostKeyGone)
        await target.acceptKey(shown.key)
      },
      close: target.close,
    }
  },
})
