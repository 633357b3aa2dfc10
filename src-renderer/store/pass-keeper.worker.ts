import type { Pass } from '#shared/wire/dashboard'

/** A tab gives the pass that it has got, or says that the hub has refused one. */
export type ToKeeper = { keep: Pass } | { forget: string } | 'leaving'

const tabs = new Set<MessagePort>()
let pass: Pass | null = null

addEventListener('connect', (event) => {
  const [tab] = (event as MessageEvent).ports
  if (!tab) return
  tabs.add(tab)
  tab.addEventListener('message', ({ data }: MessageEvent<ToKeeper>) => {
    if (data === 'leaving') tabs.delete(tab)
    else if ('forget' in data) pass = pass?.token === data.forget ? null : pass
    else {
      pass = data.keep
      for (const other of tabs) if (other !== tab) other.postMessage(pass)
    }
  })
  tab.start()
  tab.postMessage(pass)
})
