import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { thisMachine } from '../node/this-machine'
import { invocationsOf } from '../shell/invocations'
import { findHazards, hasRiskyWord } from './irreversible'

const LINUX = { workspace: '/home/user/robot', home: '/home/user', temp: '/tmp', env: { DATA: '/srv/data' } }
const WINDOWS = {
  workspace: 'D:\\Robot',
  home: 'C:\\Users\\user',
  temp: 'C:\\Users\\user\\AppData\\Local\\Temp',
  env: {},
}

function hazardsOf(command: string, dialect: 'bash' | 'pwsh', workdir?: string) {
  const around = { ...thisMachine(), ...(dialect === 'bash' ? LINUX : WINDOWS) }
  const kinds = findHazards(invocationsOf({ command, dialect }), around, workdir).map(({ kind }) => kind)
  if (kinds.length > 0) expect(hasRiskyWord(command), command).toBe(true)
  return kinds
}

/** One command a line. `⏎` stands for a line break. */
const lines = (text: TemplateStringsArray) =>
  text.raw
    .join('')
    .trim()
    .split('\n')
    .map((line) => line.trim().replaceAll('⏎', '\n').replaceAll('´', '`'))

describe('bash', () => {
  test.each(lines`
    git -C x push --force
    git status⏎git -C x push --force
    make && git -C x push --force
    git push origin main -uf
    git push origin +main
    git re''set --ha"rd"
    r\m -'r'f /srv
    git push --force-with-lease --force
    git \⏎  push   \⏎ -f
    /usr/bin/git -c a=b reset HEAD~1 "--hard"
    git clean -xdf
    sudo -u root env A=1 timeout 5 git clean --force
    if true; then git reset --hard; fi
    echo "$(git reset --hard)"
    echo ´git reset --hard´
    bash -lc 'cd x; git reset --hard'
    bash <<EOF⏎git reset --hard⏎EOF
    cat <<EOF⏎$(git reset --hard)⏎EOF
    cat <<-'EOF' >a⏎	text⏎	EOF⏎git reset --hard
    echo $((1<<2))⏎git reset --hard
    case $a in x) git reset --hard;; esac
    ssh -p 22 robot 'git reset --hard'
    ssh robot rm -rf build
    ssh robot bash -s <<EOF⏎rm -rf /home/user/robot/x⏎EOF
    rm -rf /
    rm -fr ~/Documents
    rm /etc/nginx -R
    rm --recursive -- ../other
    rm -rf build "$HOME/a b"
    rm -rf $DATA
    rm -rf "$UNKNOWN/"*
    rm -rf .
    rm -rf /tmp
    rm -rf /home/user/robot-old
    cd /etc && rm -rf nginx
    cd; rm -rf x
    cd "$UNKNOWN" && rm -rf x
    d=/opt/x; rm -rf $d
    for d in build /opt/x; do rm -rf "$d"; done
    cmd.exe /c rd /s /q 'C:\x'
    find /var/log -name '*.log' -delete
    find ~ -type d -exec rm -rf {} +
    find /srv -name x | sort | xargs rm -rf
    ls -d ~/old* | xargs rm -rf
    cat list | xargs rm -rf
    d=build; cat list | while read d; do rm -rf "$d"; done
    git submodule foreach --recursive "git clean -fdx"
  `)('asks before %j', (command) => expect(hazardsOf(command, 'bash')).toHaveLength(1))

  test.each(lines`
    docker run --rm ubuntu ls -r /
    docker run img sh -c 'rm -rf /var/lib/apt/lists'
    grep "git reset --hard" -r .
    echo git push --force
    git commit -m "Undo; git reset --hard && rm -rf /"
    git commit -m "$(cat <<'EOF'⏎Don't (ever) run⏎git reset --hard⏎EOF⏎)"
    cat > undo.sh <<'EOF'⏎git reset --hard⏎rm -rf /opt/$(rm -rf /)⏎EOF
    ls # then git reset --hard
    git push
    git push --force-with-lease --force-if-includes
    git push --follow-tags origin fix-f
    git push -f --dry-run
    git reset --soft HEAD~1
    git clean -nfd
    git rm -r --cached /etc
    rm -f /etc/hosts.bak
    rm -rf build node_modules/* ./dist/ 2>/dev/null
    rm -rf /home/user/robot/build ~/robot/log "$PWD/out" $(pwd)/x
    rm -rf /tmp/x /tmp/* $TMPDIR/y
    t=$(mktemp -d); cd "$t"; rm -rf "$t"
    (cd /etc && ls); rm -rf build
    pushd /etc; popd; rm -rf build
    cd src && rm -rf ../build
    for d in build dist; do rm -rf "$d"; done
    find . -name __pycache__ -exec rm -rf {} +
    find . -name '*.o' | xargs rm -rf
    ls -d build* | xargs rm -rf
    find . -name tmp | while read -r d; do rm -rf "$d"; done
    ssh robot 'cd /tmp && rm -rf x'; rm -rf build
  `)('lets %j run', (command) => expect(hazardsOf(command, 'bash')).toEqual([]))

  test('follows workdir, and is not put off by padding or depth', () => {
    expect(hazardsOf('rm -rf "${TMPDIR:-/tmp}/x"', 'bash')).toEqual([])
    expect(hazardsOf('rm -rf nginx', 'bash', '/etc')).toEqual(['recursiveDelete'])
    expect(hazardsOf(`${'echo a; '.repeat(20_000)}git push${' '.repeat(100_000)}-f`, 'bash')).toEqual(['forcePush'])
    expect(hazardsOf(`${'echo $('.repeat(5000)}git reset --hard`, 'bash')).toEqual(['unreadable'])
    expect(hazardsOf(`${'eval '.repeat(5000)}git reset --hard`, 'bash')).toEqual(['unreadable'])
  })
})

describe('PowerShell', () => {
  test.each(lines`
    Remove-Item -Recurse -Force C:\Data
    remove-item 'C:\Program Files\x' -rec
    rm -r -fo ..\Other
    ri -Path build,E:\x -Recurse:$true
    Remove-Item -LiteralPath "$env:USERPROFILE\Documents" ´⏎ -Recurse
    Set-Location C:\; del Data -Recurse
    if (Test-Path C:\x) { Remove-Item C:\x -Recurse }
    $p = "C:\x"; Remove-Item $p -Recurse
    Get-ChildItem C:\x | Where-Object { $_.Length } | Remove-Item -Recurse
    cmd /c rd /s /q "C:\a b"
    & "C:\Program Files\Git\bin\git.exe" push --force
    powershell -NoProfile -Command "git reset --hard"
    $out = git clean -fd
    $p = Get-Content list.txt; Remove-Item $p -Recurse
    "E:\a","E:\b" | Remove-Item -Recurse
    foreach ($d in "build", "E:\x") { Remove-Item $d -Recurse }
    Remove-Item \\nas\share\x -Recurse
  `)('asks before %j', (command) => expect(hazardsOf(command, 'pwsh')).toHaveLength(1))

  test.each(lines`
    Remove-Item -Recurse -Force .\build -ErrorAction SilentlyContinue
    Remove-Item d:\robot\build -Recurse -Exclude ..\x
    Remove-Item "$env:TEMP\x" -Recurse
    $t = Join-Path $env:TEMP 'x'; Remove-Item $t -Recurse
    Remove-Item (Join-Path $PWD out) -Recurse
    Get-ChildItem -Recurse -Filter bin | ForEach-Object { Remove-Item $_.FullName -Recurse }
    Remove-Item C:\x.txt -Force
    Get-Item build | Remove-Item -Recurse
    foreach ($d in @("build","log")) { Remove-Item $d -Recurse -Force }
    Remove-Item C:\x -Recurse -WhatIf
    Write-Host 'it''s git reset --hard'
    <# git reset --hard #> ls
    @'⏎git reset --hard⏎'@ | Set-Content a.ps1
    cmd /c "rmdir /s /q build"
  `)('lets %j run', (command) => expect(hazardsOf(command, 'pwsh')).toEqual([]))
})

test('any text is read to its end, and quoted text is never a command', () => {
  const part = fc.constantFrom(
    ...'\'"`\\$(){}<>|&;#@,\n\r '.split(''),
    '<<',
    'EOF',
    'rm -rf /',
    'ssh a ',
    'bash -c ',
    'cd ',
  )
  const holds = fc.property(fc.array(part, { maxLength: 30, size: 'max' }), (parts) => {
    const text = parts.join('')
    hazardsOf(`${text} rm -r`, 'bash')
    hazardsOf(`${text} rm -r`, 'pwsh')
    const quoted = `echo '${text.replaceAll("'", "'\\''")}'; git clean -f`
    expect(hazardsOf(quoted, 'bash')).toEqual(['gitClean'])
  })
  fc.assert(holds, { seed: 1, numRuns: 1500 })
})

test('no quoting of a word hides it from the quick look', () => {
  const quotings = [
    (c: string) => c,
    (c: string) => `'${c}'`,
    (c: string) => `"${c}"`,
    (c: string) => `$'${c}'`,
    (c: string) => `\\${c}`,
    (c: string) => `${c}\\\r\n`,
  ]
  const nestings = [
    (line: string) => line,
    (line: string) => `ls\nsudo /bin/${line}`,
    (line: string) => `ssh a '${line.replaceAll("'", "'\\''")}'`,
  ]
  const holds = fc.property(
    fc.constantFrom(['git ', 'reset', '--hard'], ['', 'rm', '-r /srv'], ['', 'find', '/srv -delete']),
    fc.array(fc.constantFrom(...quotings), { minLength: 5, maxLength: 5 }),
    fc.constantFrom(...nestings),
    ([before, word, rest], quote, nest) => {
      const name = word.split('').map((letter, index) => quote[index]!(letter))
      expect(hazardsOf(nest(`${before}${name.join('')} ${rest}`), 'bash')).toHaveLength(1)
    },
  )
  fc.assert(holds, { seed: 1, numRuns: 500 })
  expect(hazardsOf(String.raw`bash -c $'ls\nrm -r /srv'`, 'bash')).toHaveLength(1)
  expect(hazardsOf('R`emove-Item -Recurse C:\\x', 'pwsh')).toHaveLength(1)
  expect(hasRiskyWord('armctl format --digits 3')).toBe(false)
})
