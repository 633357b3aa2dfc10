import type { Finding } from '#shared/api/setup'
import { computerMessages } from '#shared/messages/computers'
import type { Language } from '#shared/messages/define'
import type { Evening } from './evening'

const page = 'settings'

export function* aboutComputers({ app }: Evening, language: Language): Generator<Finding> {
  const t = computerMessages[language]
  for (const { id, state, headline, trouble, mismatch } of app?.computers ?? []) {
    if (state === 'connected')
      yield mismatch ? { level: 'note', cause: mismatch } : { level: 'ok', cause: t.connected(id) }
    else if (!trouble) yield { level: 'note', cause: headline, page }
    else {
      const fix = [trouble.fix, trouble.run].filter(Boolean).join(' ')
      yield { level: 'fault', cause: t.because(headline, trouble.text), fix, page }
    }
  }
}
