/** DSH's event bus and tool pipeline in small, for the versions and the timings that the real one cannot be run with. */
export function createFakeHost(services: Record<string, any> = {}) {
  const agents = new Set<any>()
  let listeners: { event: string; listener: any }[] = []
  let disposers: any[] = []
  let callCount = 0

  const listenersOf = (name: string) => listeners.filter(({ event }) => event === name).map(({ listener }) => listener)
  const emit = (name: string, ...args: any[]) => listenersOf(name).forEach((listener) => listener(...args))
  function waterfall(name: string, payload: any, inner: () => any) {
    const chain = listenersOf(name)
    const next = (): any => (chain.length > 0 ? chain.shift()(payload, next) : inner())
    return next()
  }

  const host: any = {
    on(event: string, listener: any) {
      listeners.push({ event, listener })
      return () => void (listeners = listeners.filter((hook) => hook.listener !== listener))
    },
    get: (name: string) => (name === 'agents' ? { list: () => [...agents] } : services[name]),
    effect: (setup: any) => void disposers.push(setup()),
    tools: { guard: () => () => {}, schemas: () => [] },
    systemPrompt: { section: () => () => {} },
  }

  function addAgent(id: string, header: object = {}) {
    const session = { id, header: { version: 0, cwd: '/work', ...header } }
    let turn = 0
    let abort = new AbortController()
    const register = (tool: any) => {
      if (agent.tools.has(tool.name)) throw new Error('duplicate tool')
      agent.tools.add(tool.name)
      return () => agent.tools.delete(tool.name)
    }
    const agent: any = {
      id,
      session,
      status: 'idle',
      tools: new Set<string>(),
      ctx: { tools: { register } },
      queued: [],
      cancels: [],
      inbox: {
        nextTurn: [],
        nextStep: [],
        prepend(target: string, message: any) {
          agent.queued.unshift([target, message.id])
          agent.inbox[target === 'next-turn' ? 'nextTurn' : 'nextStep'].unshift(message)
        },
      },
      followup: (message: object) => agent.inbox.nextTurn.push(message),
      log: (type: string, data: object) => emit('session/event', session, { type, data }),
      startTurn() {
        abort = new AbortController()
        agent.status = 'running'
        agent.log('turn/start', { turn: ++turn })
      },
      endTurn(reason: object = { kind: 'completed' }) {
        agent.status = 'idle'
        agent.log('turn/end', { turn, reason })
      },
      cancel(cause: object, options: object) {
        agent.cancels.push(options)
        abort.abort(cause)
      },
      step: (step = 2, messages: object[] = [], more = {}) =>
        waterfall('agent/pre-step', { agent, messages, turn, step, signal: abort.signal }, async () => ({
          kind: 'enter',
          messages,
          ...more,
        })),
      dispose() {
        agents.delete(agent)
        emit('agent/disposed', { agent })
      },
    }
    agents.add(agent)
    emit('agent/created', { agent })
    return agent
  }

  const makeCall = (name: string, args: unknown, more: object = {}) => ({
    token: Symbol(),
    callId: `call-${++callCount}`,
    name,
    arguments: args,
    signal: new AbortController().signal,
    ...more,
  })

  /** Dispatches a call. `end` lets its body return, and `finish` also publishes its result. */
  function start(name: string, args: unknown, more?: object) {
    const call = makeCall(name, args, more)
    let resolve: any
    const running = waterfall('tools/execute', call, () => new Promise((settle) => (resolve = settle)))
    const end = (result: object) => (resolve(result), running)
    const publish = (result: object) => emit('tools/result', call, result)
    return { call, end, publish, finish: async (result: object) => publish(await end(result)) }
  }

  return {
    host,
    emit,
    waterfall,
    addAgent,
    makeCall,
    start,
    /** What DSH does to a plugin on a reload and at exit. */
    async unload() {
      const due = disposers
      listeners = []
      disposers = []
      await Promise.all(due.map((dispose) => dispose()))
    },
  }
}

export const succeeded = (value: unknown = 'done', text = 'done') => ({
  isError: false,
  value,
  content: [{ type: 'text', text }],
})

export const errored = (message: string, code?: string) => ({
  isError: true,
  error: { message, info: code ? { name: 'Error', code } : undefined },
  content: [{ type: 'text', text: `Error: ${message}` }],
})

export const exited = (exitCode: number | null, stderr = '', more: object = {}) =>
  succeeded({
    kind: 'foreground',
    exitCode,
    signal: null,
    timedOut: false,
    aborted: false,
    stdout: { text: '' },
    stderr: { text: stderr },
    ...more,
  })
