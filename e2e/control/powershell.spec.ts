import { fileURLToPath } from 'node:url'
import { lines } from '#shared/rules/testing/lines'
import { PWSH_EVERYDAY, PWSH_HAZARDS } from '#shared/rules/testing/powershell-lines'
import { parseScript } from '#shared/shell/parse'
import type { Command, Script } from '#shared/shell/parse'
import { providePowerShell } from '../../scripts/test-tools/conda'
import { runProcess } from '../support/process'
import { expect, test } from '../support/test'

const LISTER = fileURLToPath(new URL('powershell-commands.ps1', import.meta.url))

const GRAMMAR = lines`
  git commit -m "say ""hi""" -m 'it''s' -m "a´tb"
  git log a#b # git reset --hard
  git status 2>&1 > out.txt; git diff *> $null
  git log |⏎ Select-Object -First 1
  7z x a.zip; 1..3; -1; !$x
  .\build.ps1 -Release; . .\env.ps1; & 'C:\a b\c.exe' d
  & { git fetch } ; git pull
  try { git pull } catch [IO.IOException] { git status } finally { git gc }
  if ($a) { git add . } elseif (git diff) { git gc } else { git log }
  if ($a) {⏎ git add .⏎}⏎else {⏎ git log⏎} git status
  do { git fetch } until ($?); while (git pull) { sleep 1 }
  for ($i = 0; $i -lt 3; $i++) { git fetch }
  switch ($x) { 'a' { git add . } 2 { git gc } default { git log } }
  switch -Regex (git branch) { main { git pull } }
  function Sync { param([string]$to = 'x', $n) git push $to }; Sync a
  ls | foreach { git add $_ } | sort
  ls | % -Begin { git fetch } -Process { git gc } -End { git log }
  Invoke-Command { git gc } -ComputerName a
  $h = [ordered]@{ a = 1; 'b c' = git log⏎ d = @{ e = hostname } }
  $x = if ($a) { git log } else { 'git gc' }
  $x[0] = git log; $x.y.z=git gc; $env:A=hostname
  [Collections.Generic.List[string]]$l = git log
  $x = (git log).Trim().Split(',')
  "a $(git log "b $(hostname)") c"; 'd $(git gc)'; "´$(git gc)"
  throw (git log); exit 1
  $a -eq 'git' -and (git log)
  git log --format=%H,%s -- a,b
  git log -n 1 <# a⏎b #> --oneline
  git stash show stash@{0} -p
  echo if return a=b; if-thing x; return-it
  echo a´ b ´"c´"
`

/** `null` is an argument that PowerShell works out at run time. */
type Words = (string | null)[]

function commandsIn(script: Script): Command[] {
  return script.flatMap((item) => (Array.isArray(item) ? commandsIn(item) : item))
}

test('the reader finds the commands and arguments that PowerShell does', async ({ scratch }) => {
  const scripts = [...PWSH_HAZARDS, ...PWSH_EVERYDAY, ...GRAMMAR]
  await scratch.write(`${scratch.workspace}/scripts.json`, JSON.stringify(scripts))
  const args = ['-NoProfile', '-NonInteractive', '-ExecutionPolicy', 'Bypass', '-File', LISTER, 'scripts.json']
  const env = {
    POWERSHELL_TELEMETRY_OPTOUT: '1',
    POWERSHELL_UPDATECHECK: 'Off',
    DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1',
  }
  const output = await runProcess(scratch, await providePowerShell(), args, { cwd: scratch.workspace, env })
  const parsed: { errors: string[]; commands: { words: Words }[] }[] = JSON.parse(output)
  expect(parsed).toHaveLength(scripts.length)
  expect(scripts.length).toBeGreaterThan(100)

  for (const [index, { errors, commands }] of parsed.entries()) {
    const script = scripts[index]!
    const ours = commandsIn(parseScript(script, 'pwsh', 0)).flatMap(({ words, statement }) =>
      statement?.kind === 'command' ? [words.slice(statement.word)] : [],
    )
    // The two list nested commands in different orders.
    const agree = (theirs: Words, words: string[]) =>
      words.length === theirs.length && theirs.every((word, at) => word === null || word === words[at])
    const missed = commands.filter(({ words }) => {
      // `& { }` runs a block, whose commands are listed by themselves.
      if (words.length === 0) return false
      const at = ours.findIndex((own) => agree(words, own))
      return at < 0 || !ours.splice(at, 1)
    })
    expect.soft({ errors, missed, invented: ours }, script).toEqual({ errors: [], missed: [], invented: [] })
  }
})
