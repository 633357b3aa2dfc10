// A DSH plugin that has Belfry's hooks and does nothing in them: what any such plugin costs.
interface Context {
  on(event: string, listener: (subject: unknown, next: () => unknown) => unknown, options?: object): void
  tools: { guard(refuse: () => undefined): void }
}

export const inject = ['tools']

export function apply(ctx: Context) {
  const everyCall = { prepend: true, global: true }
  for (const event of ['tools/pre-execute', 'tools/execute']) ctx.on(event, (_call, next) => next(), everyCall)
  for (const event of ['tools/result', 'session/event']) ctx.on(event, () => {}, everyCall)
  ctx.on('agent/pre-step', (_step, next) => next(), { prepend: true })
  ctx.tools.guard(() => undefined)
}
