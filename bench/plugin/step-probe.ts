// A DSH plugin that prints how long all the hooks before the first step take.
interface Context {
  on(event: string, listener: (step: unknown, next: () => unknown) => unknown, options?: object): () => void
}

export function apply(ctx: Context) {
  // Hooked in last, so that it is outside the others.
  ctx.on('agent/created', () => {
    const stop = ctx.on('agent/pre-step', timeOnce, { prepend: true })
    async function timeOnce(_step: unknown, next: () => unknown) {
      stop()
      const began = performance.now()
      const decision = await next()
      console.log(performance.now() - began)
      return decision
    }
  })
}
