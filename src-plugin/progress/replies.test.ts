import { expect, test } from 'vitest'
import { boundedReply, rememberSecrets } from './replies'

test('a reply keeps its lines and both ends, and no cut shows part of a secret', () => {
  const known = rememberSecrets({}).known()
  expect(boundedReply('Done.\r\n\n- \u001b[1mone\u001b[0m\u202e\n', known)).toBe('Done.\n\n- one')
  for (let length = 560; length < 1420; length += 7) {
    const filler = '好'.repeat(length)
    const reply = boundedReply(
      `${filler} password=QQQQQQQQQQQQ ${'好'.repeat(3000)} token=QQQQQQQQQQQQ ${filler}吗？`,
      known,
    )
    expect([reply.length, reply.includes('Q'), reply.endsWith('吗？')]).toEqual([2000, false, true])
  }
})

test('a secret from the environment or from an earlier command is masked with nothing to mark it', () => {
  const secrets = rememberSecrets({ DEEPSEEK_API_KEY: 'plain-looking-words', PWD: '/home/me/rover-project' })
  secrets.noteCall({ tool: 'bash', args: { command: 'sshpass -p raspberry9 ssh pi@robot' }, folder: '/' })
  const said = 'In /home/me/rover-project I tried raspberry9 and plain-looking-words.'
  for (let again = 0; again < 2; again++)
    expect(boundedReply(said, secrets.known())).toBe('In /home/me/rover-project I tried *** and ***.')
})
