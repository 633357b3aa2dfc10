import { kitMessages } from '#shared/messages/dashboard-kit'
import { useMessages } from '../store/language'
import type { PagedQuery } from '../store/query'
import { Button } from './button'

/** Every paged list needs one, since it holds still once older pages have been loaded. */
export function ShowLatest({ list: { showLatest } }: { list: PagedQuery<unknown> }) {
  const m = useMessages(kitMessages)
  return showLatest && <Button onClick={showLatest}>{m.showLatest}</Button>
}
