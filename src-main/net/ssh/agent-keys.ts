import ssh2, { type BaseAgent, type ParsedKey } from 'ssh2'

export interface AgentKey {
  /** An agent that holds this key alone. */
  agent: BaseAgent
  /** A server asks for a signature only from a key that it accepts. */
  wasSigned(): boolean
}

/**
 * Given a whole agent, ssh2 takes "accepted, but more is needed" for a refusal, and uses up the server's tries on the
 * other keys. So they are offered one at a time. An agent that cannot be reached has none.
 */
export async function agentKeys(socket: string): Promise<AgentKey[]> {
  const whole = ssh2.createAgent(socket)
  const keys = await new Promise<ParsedKey[]>((resolve) => {
    whole.getIdentities((_error, found) => resolve((found ?? []) as ParsedKey[]))
  })
  return keys.map((key) => {
    let signed = false
    const agent: BaseAgent = Object.assign(Object.create(ssh2.BaseAgent.prototype), {
      getIdentities: (done: (error: null, keys: ParsedKey[]) => void) => done(null, [key]),
      sign(_key: ParsedKey, data: Buffer, options: ssh2.SigningRequestOptions, done: ssh2.SignCallback) {
        whole.sign(key, data, options, (error, signature) => {
          signed = !error
          done(error, signature)
        })
      },
    })
    return { agent, wasSigned: () => signed }
  })
}
