// Wakes a session five times, as a plugin of reminders would, beginning while the other plugins are being reloaded.
export const name = 'waker'
export const inject = ['agents']

export function apply(ctx, { session }) {
  const agent = ctx.agents.get(session)
  async function remind() {
    for (let count = 1; count <= 5; count++) {
      const content = [{ type: 'text', text: `Reminder ${count}` }]
      agent.followup({ id: crypto.randomUUID(), role: 'user', content, source: { kind: 'plugin', plugin: name } })
      await agent.whenIdle()
      await new Promise((resolve) => setTimeout(resolve, 20))
    }
  }
  void remind()
}
