import { tmpdir } from 'node:os'
import { expect, test } from 'vitest'
import { openAction } from '.'
import { createDrivers } from '../../checks/run/drivers'

test.each([
  [[process.execPath, '-e', 'process.exit(1)'], null],
  [['no-such-armctl', 'stop'], 'program not found: no-such-armctl'],
  [['${env:NO_SUCH_ARMCTL}'], expect.stringContaining('NO_SUCH_ARMCTL is not set')],
])('a rehearsal of %j runs nothing, and finds %s', async (command, fault) => {
  const drivers = { ...createDrivers(tmpdir()), userEnvironment: async () => process.env }
  expect(await openAction({ kind: 'command', command }, drivers, () => 'en').rehearse()).toEqual(fault)
})
