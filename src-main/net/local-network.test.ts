import { readFileSync } from 'node:fs'
import { expect, it, vi } from 'vitest'
import { parse } from 'yaml'
import { toHttpError } from './errors'
import { unreachable } from './trouble'

const system = vi.hoisted(() => ({ platform: 'darwin', release: '24.1.0' }))
vi.mock('node:os', async (original) => ({
  ...(await original()),
  platform: () => system.platform,
  release: () => system.release,
}))

const failed = (code: string, more: object) => Object.assign(new Error(code), { code, ...more })
const noRoute = (address: string) => failed('EHOSTUNREACH', { address })

it.each([
  ['darwin', '24.1.0', noRoute('192.168.1.20'), true],
  ['darwin', '25.0.0', noRoute('172.20.0.5'), true],
  ['darwin', '24.1.0', new AggregateError([noRoute('fe80::1%en0'), noRoute('10.0.0.2')]), true],
  ['darwin', '24.1.0', failed('ENOTFOUND', { hostname: 'robot.local' }), true],
  ['darwin', '24.1.0', failed('ENOTFOUND', { hostname: 'robot.example.com' }), false],
  ['darwin', '24.1.0', noRoute('203.0.113.9'), false],
  ['darwin', '24.1.0', failed('ECONNREFUSED', { address: '192.168.1.20' }), false],
  ['darwin', '24.1.0', new AggregateError([noRoute('fe80::1'), failed('ECONNREFUSED', {})]), false],
  ['darwin', '23.6.0', noRoute('192.168.1.20'), false],
  ['linux', '24.1.0', noRoute('192.168.1.20'), false],
])('on %s %s, %j names the Local Network permission: %s', (platform, release, error, named) => {
  Object.assign(system, { platform, release })
  expect(toHttpError(error).message.includes('Local Network')).toBe(named)
  expect(unreachable('robot', error).describe('zh-CN').includes('本地网络')).toBe(named)
})

it('gives macOS a reason to ask for the permission', () => {
  const { mac } = parse(readFileSync(new URL('../../electron-builder.yml', import.meta.url), 'utf8'))
  expect(mac.extendInfo.NSLocalNetworkUsageDescription).toMatch(/local network.*本地网络/)
})
