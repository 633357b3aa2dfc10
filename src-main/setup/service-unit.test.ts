import { expect, test } from 'vitest'
import { serviceUnit } from './service-unit'

test('what systemd would read into a path is escaped', () => {
  const unit = serviceUnit(['/opt/my node/node', '/a "b"/100%/$HOME\\x/cli.js', 'serve'], {
    BELFRY_HOME: '/家 "50%" $x',
  })
  expect(unit).toContain(String.raw`ExecStart="/opt/my node/node" "/a \"b\"/100%%/$$HOME\\x/cli.js" "serve"`)
  expect(unit).toContain(String.raw`Environment="BELFRY_HOME=/家 \"50%%\" $x"`)
})

test('a program whose name systemd refuses is started by the shell', () => {
  expect(serviceUnit(["/home/o'neil/node"], {})).toContain(
    String.raw`ExecStart="/bin/sh" "-c" "exec \"$$0\" \"$$@\"" "/home/o'neil/node"`,
  )
})
