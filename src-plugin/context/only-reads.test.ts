import { expect, test } from 'vitest'
import { onlyReads } from './only-reads'

const reading = (tool: string, commands: string[]) =>
  commands.filter((command) => onlyReads({ tool, args: { command } }))

test('knows the commands with which an agent looks around', () => {
  const bash = [
    'cat src/a.ts | head -20',
    'cd src && grep -rn "limit(" . 2>/dev/null | wc -l',
    `sed -n '10,+40p' driver.c`,
    `find . -name '*.py' -o -name '*.yaml'; ls -la 2>&1`,
    'git --no-pager log --oneline -3 && git -C src diff HEAD~',
  ]
  const pwsh = [
    'Get-Content .\\src\\a.ts | Select-Object -First 20',
    `Get-ChildItem -Recurse 2>$null | Select-String 'limit\\('`,
    'git status; dir',
  ]
  expect(reading('bash', bash)).toEqual(bash)
  expect(reading('pwsh', pwsh)).toEqual(pwsh)
  expect(['read', 'write', 'mcp_robot', 'bash'].filter((tool) => onlyReads({ tool, args: {} }))).toEqual(['read'])
})

test('takes all else for a write', () => {
  const bash = [
    'cat a > b',
    'ls 2> errors',
    'ls > /dev/null.txt',
    'ls >&2.log',
    '{ cat a; } >> b',
    'cat a | tee b',
    'ls && make',
    'ls\nrm a',
    'echo $(touch a)',
    'echo `touch a`',
    'diff <(touch a) b',
    './cat a',
    'PATH=. cat a',
    'PATH=.; cat a',
    'ls() { rm a; }; ls',
    'ls | xargs rm',
    'find . -delete',
    'find . $how',
    `find . -exec rm {} +`,
    'rg --pre ./script x',
    'sed -i 1d a',
    'sed -n 1p a -i',
    `sed -n '1p;w b' a`,
    `sed -n '1p w b' a`,
    'git checkout fix',
    'git diff --output=patch',
    'git -c diff.external=./script diff',
    'sleep 60',
    'ssh robot cat a',
  ]
  const pwsh = [
    'Get-Content a > b',
    'Get-Content a | Set-Content b',
    `Get-Content ([IO.File]::WriteAllText('a', ''))`,
    'Get-ChildItem | Select-Object { Remove-Item a }',
    `[IO.File]::Delete('a')`,
    '.\\dir.ps1',
  ]
  expect(reading('bash', bash)).toEqual([])
  expect(reading('pwsh', pwsh)).toEqual([])
})
