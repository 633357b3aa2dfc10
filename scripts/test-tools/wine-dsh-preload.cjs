// Loaded into DSH and pnpm under Wine, to get them past its gaps. The `belfry` command runs without it.
const fs = require('node:fs')
const { syncBuiltinESMExports } = require('node:module')
const { Socket } = require('node:net')
const { dirname, resolve } = require('node:path')

// Wine fails a connection that had keep-alive set before it was made, as `fetch` does.
Socket.prototype.setKeepAlive = function () {
  return this
}

// Wine has no links. DSH's, to its own packages, are not needed while its home is below the folder that holds them.
fs.symlinkSync = () => {}
// pnpm's become copies.
fs.promises.symlink = (target, link) =>
  fs.promises.cp(resolve(dirname(String(link)), String(target)), String(link), { recursive: true })
syncBuiltinESMExports()
