import type { Handlers } from '#shared/api/method'
import type { computersApi } from '#shared/api/computers'
import type { Topic } from '#shared/api/methods'
import type { Hello, ListName, Reach } from '#shared/wire/relay'
import type { CoreContext } from '../../kernel/context'
import { lazyUserEnvironment } from '../../kernel/user-environment'
import { readDraft, removeComputer, saveComputer, writtenRow } from '../adding/editor'
import { tryComputer } from '../adding/trial'
import { faults } from './fault'
import { forward } from './forward'
import { Link } from './link'
import type { LinkParts } from './link'

const TOPIC_OF: Record<ListName, Topic> = {
  requests: 'requests',
  alerts: 'alerts',
  devices: 'devices',
  sessions: 'activity',
  checks: 'checks',
}
/** Those that a page of another computer may follow. */
const PAGE_TOPICS: Topic[] = [...Object.values(TOPIC_OF), 'agents', 'history', 'settings', 'setup']

interface Parts {
  /** This Belfry's own mark. */
  hub: string
  reach(): Reach
  /** A computer's state or alerts have changed. */
  onNews(): void
}

export type Links = ReturnType<typeof openLinks>

/** Keeps a link for each enabled row of `computers`. */
export function openLinks(context: CoreContext, { hub, reach, onNews }: Parts) {
  const { settings, paths, clock } = context
  const links = new Map<string, Link>()
  const ssh = { home: paths.home, userEnvironment: lazyUserEnvironment() }
  const viewer = () => ({ type: 'viewer', hub, language: settings.language, reach: reach() }) as const
  let introduced = ''

  function admit(id: string | undefined, hello: Hello) {
    if (hello.hub === hub) throw faults.self()
    const twin = [...links.values()].find((link) => link.row.id !== id && link.hub === hello.hub)
    if (twin) throw faults.twice(twin.row.id)
  }

  function onChange(lists: ListName[]) {
    context.changed('computers')
    for (const list of lists) context.changed(TOPIC_OF[list])
    if (lists.includes('alerts')) onNews()
  }

  const onTopics = (topics: Topic[]) => PAGE_TOPICS.filter((topic) => topics.includes(topic)).forEach(context.changed)
  const parts: LinkParts = { context, ssh, viewer, admit, onChange, onTopics }

  /** Tells each computer this one's language and channels, if they have changed. */
  function introduce() {
    const frame = viewer()
    if (JSON.stringify(frame) === introduced) return
    introduced = JSON.stringify(frame)
    for (const link of links.values()) link.send(frame)
  }

  function follow() {
    const wanted = settings.current.computers.filter(({ enabled }) => enabled)
    for (const [id, link] of links) {
      if (wanted.some((row) => JSON.stringify(row) === JSON.stringify(link.row))) continue
      link.close()
      links.delete(id)
    }
    for (const row of wanted) if (!links.has(row.id)) links.set(row.id, new Link(row, parts))
    introduce()
    onChange(Object.keys(TOPIC_OF) as ListName[])
  }

  const subscriptions = [settings.onChange(follow), clock.onWake(() => links.forEach((link) => link.startOver()))]
  follow()

  return {
    get: (id: string): Link | undefined => links.get(id),
    introduce,
    forward,
    handlers: {
      'computers.get': ({ id }) => writtenRow(context, id),
      async 'computers.try'({ accept, ...draft }, { language }) {
        const { row, mistakes } = readDraft(context, draft, language)
        if (!row) return { mistakes, found: null, trouble: null }
        const tried = await tryComputer(row, { ssh, language, accept, admit: (hello) => admit(draft.replaces, hello) })
        if (tried.found || accept) for (const link of links.values()) link.retryNow()
        return { mistakes, ...tried }
      },
      'computers.save': (draft, { language }) => saveComputer(context, draft, language),
      'computers.remove': ({ id }) => removeComputer(context, id),
    } satisfies Omit<Handlers<typeof computersApi>, 'computers.list'>,
    close() {
      for (const unsubscribe of subscriptions) unsubscribe()
      for (const link of links.values()) link.close()
      links.clear()
    },
  }
}
