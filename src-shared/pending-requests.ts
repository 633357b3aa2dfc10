interface Waiting<Request, Answer> {
  request: Request
  resolve(answer: Answer): void
  reject(error: unknown): void
}

interface Limits {
  /** Past this time the request fails with that error. */
  timeout?: { ms: number; error(): unknown }
  signal?: AbortSignal
  /** The signal has ended a request that was sent. */
  onAbort?(id: number): void
}

/** The requests that the other end has not answered yet. Each ends once: an answer that comes later is ignored. */
export class PendingRequests<Answer, Request = void> {
  private readonly waiting = new Map<number, Waiting<Request, Answer>>()
  private lastId = 0

  /** Numbers a request, which `send` sends. If that throws, the request fails. */
  start(send: (id: number) => Request, { timeout, signal, onAbort }: Limits = {}): Promise<Answer> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted()
      const id = ++this.lastId
      const request = send(id)
      const timer = timeout && setTimeout(() => this.fail(id, timeout.error()), timeout.ms)
      const abort = () => {
        this.fail(id, signal?.reason)
        onAbort?.(id)
      }
      const ending =
        <T>(settle: (value: T) => void) =>
        (value: T) => {
          this.waiting.delete(id)
          clearTimeout(timer)
          signal?.removeEventListener('abort', abort)
          settle(value)
        }
      signal?.addEventListener('abort', abort)
      this.waiting.set(id, { request, resolve: ending(resolve), reject: ending(reject) })
    })
  }

  /** Takes the other end's reply, which is a failure if it has an `error`. */
  settle(id: number, answer: Answer, error?: string): void {
    if (error === undefined) this.waiting.get(id)?.resolve(answer)
    else this.fail(id, new Error(error))
  }

  failAll(error: Error): void {
    for (const id of this.waiting.keys()) this.fail(id, error)
  }

  /** What `send` returned for each, oldest first. */
  unanswered(): Request[] {
    return Array.from(this.waiting.values(), ({ request }) => request)
  }

  private fail(id: number, error: unknown) {
    this.waiting.get(id)?.reject(error)
  }
}
