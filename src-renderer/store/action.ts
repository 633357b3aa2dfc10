import { useMutation } from '@tanstack/react-query'
import type { MethodName, Params, Result } from '#shared/api/methods'
import { messageOf } from '#shared/errors'
import { kitMessages } from '#shared/messages/dashboard-kit'
import type { Whereabouts } from '#shared/api/whereabouts'
import { useToast } from '../ui/toast'
import { NotConnected } from './connection'
import { useCall } from './hub'
import { useMessages } from './language'

interface ActionOptions {
  /** Shown briefly after a success. */
  done?: string
  /** A failure goes only to `error`, for a form to show. Otherwise it is also shown as a toast. */
  inline?: boolean
}

interface Action<Args extends unknown[], Value> {
  /** Never rejects: a failure gives undefined. */
  run(...args: Args): Promise<{ result: Value } | undefined>
  pending: boolean
  error: string | undefined
}

/** Work that a person asked for, whose failure they must see. */
export function useTask<Args extends unknown[], Value>(
  work: (...args: Args) => Promise<Value>,
  { done, inline }: ActionOptions = {},
): Action<Args, Value> {
  const toast = useToast()
  const m = useMessages(kitMessages)
  const explain = (cause: unknown) => {
    if (cause instanceof DOMException && cause.name === 'AbortError') return undefined
    return cause instanceof NotConnected ? m.notConnected : messageOf(cause)
  }
  const { mutateAsync, isPending, error } = useMutation({
    // The work is the variable, so that it sees the page as it was at the click and not as it is a render later.
    mutationFn: async (start: () => Promise<Value>) => ({ result: await start() }),
    onSuccess: () => done && toast('ok', done),
    onError(cause) {
      const message = explain(cause)
      if (message && !inline) toast('critical', message)
    },
  })
  return {
    run: (...args) => mutateAsync(() => work(...args)).catch(() => undefined),
    pending: isPending,
    error: error ? explain(error) : undefined,
  }
}

/** One method of the hub as a task. */
export function useAction<Name extends MethodName>(
  method: Name,
  options?: ActionOptions,
): Action<[Params<Name>], Result<Name>> {
  const call = useCall()
  return useTask((params: Params<Name>) => call(method, params), options)
}

/** One method on the computers of these rows. Each is called once, and none waits for another. */
export function useActionOnEach<Name extends MethodName>(method: Name) {
  const call = useCall()
  return useTask((rows: Whereabouts[], paramsOn: (place: Whereabouts) => Params<Name>) => {
    const computers = [...new Set(rows.map(({ computer }) => computer ?? null))]
    return Promise.all(computers.map((computer) => call(method, paramsOn({ computer }), undefined, computer)))
  })
}
