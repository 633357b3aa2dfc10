// Another plugin, which makes trouble inside DSH in the ways that its row names.
export const name = 'meddler'

const fail = (what) => {
  throw new TypeError(`${what} is broken, password=hunter2`)
}

export function apply(ctx, { throws, slowToStop, deaf, crashes, asksAbout }) {
  if (asksAbout) ctx.on('tools/pre-execute', (call, next) => (call.name === asksAbout ? { kind: 'ask' } : next()))
  if (throws) {
    ctx.provide('workingDirectory', { get: () => fail('the folder') })
    // Belfry's hook reads this error's message.
    const error = Object.defineProperty({}, 'message', { get: () => fail('the message') })
    ctx.on('tools/result', ({ agent }) => ctx.emit('agent/error', { agent, error }))
  }
  if (slowToStop) ctx.effect(() => () => new Promise(() => console.log('stopping')))
  // DSH's own listener is the last.
  if (deaf) ctx.on('agent/created', () => void process.off('SIGINT', process.listeners('SIGINT').at(-1)))
  if (crashes) process.on('SIGUSR2', () => void Promise.reject(new Error('crash')))
}
