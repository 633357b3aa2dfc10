import type { Finding } from '#shared/api/setup'
import type { Language } from '#shared/messages/define'
import { aboutComputers } from './computers'
import type { Evening } from './evening'
import { aboutChannels, aboutHeartbeat, aboutSilences, aboutSleep } from './reaching'
import { aboutChecks, aboutInterlocks } from './watching'

/** Whether an agent can be left alone: what is watched, whether the person can be reached, and whether that will last. */
export const nightFindings = (evening: Evening, language: Language): Finding[] => [
  ...aboutChecks(evening, language),
  ...aboutInterlocks(evening, language),
  ...aboutComputers(evening, language),
  ...aboutChannels(evening, language),
  ...aboutSilences(evening, language),
  aboutSleep(evening, language),
  aboutHeartbeat(evening, language),
]
