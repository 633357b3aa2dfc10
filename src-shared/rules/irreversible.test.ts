import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { thisMachine } from '../node/this-machine'
import { invocationsOf } from '../shell/invocations'
import { findHazards, hasRiskyWord } from './irreversible'
import { lines } from './testing/lines'
import { PWSH_EVERYDAY, PWSH_HAZARDS } from './testing/powershell-lines'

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
    rm -rf {build,../datasets}
    rm -rf build/{a,{b,../../x}}
    rm -rf {"a b",/srv}/x
    git re{set,set} --hard
    {git,push,--force}
    {r,}m -r /srv
    proxychains4 git push --force
    proxychains4 -q -f my.conf git push --force
    some-wrapper --level 3 git push --force
    some-wrapper -u git git reset --hard
    some-wrapper --chdir=/opt -- rm -rf data
    some-wrapper bash -c 'git reset --hard'
    some-wrapper ssh robot 'rm -rf data'
    $SUDO rm -rf /opt/x
    env -C /opt rm -rf data
    env --chdir=/opt sh -c 'rm -rf data'
    env -S 'git reset --hard'
    sudo -D /opt rm -rf data
    flock /tmp/lock git push -f
    flock /tmp/lock -c 'git push -f'
    uv run --directory /opt rm -rf data
    watch -n 5 'git reset --hard'
    tmux new -d -s x 'git clean -fd'
    parallel rm -rf ::: /srv/a /srv/b
    function tidy { git clean -fd; }
    find /opt -name x -execdir rm -rf data \;
    find . -name x -execdir rm -rf ../data \;
    find . -name .git -execdir git reset --hard \;
    find /srv -exec sudo rm {} +
    find /srv -exec sh -c 'rm -rf "$1"' _ {} \;
    find /srv -type f | xargs rm -f
    cat list | xargs -I% rm -rf %
    cat list | xargs rm -rf build
    xargs rm -rf < list
    git reset --har
    G=git; $G push -f
    how=--hard; git reset $how
    sudo -i rm -rf data
    su - pi -c 'rm -rf data'
    chroot /mnt rm -rf data
    env -C /opt env -C x rm -rf data
    trap 'rm -rf /opt/x' EXIT
    trap 'kill $pid; rm -rf /opt/x' EXIT
    fd -t d cache /opt -x rm -rf
    fdfind -e log . ~/data -X rm
    fd --search-path /opt --exec rm -r {} \; cache
    fd -H -t d .git -x rm -rf
    cd /srv && fd cache -x rm -rf {//}
    git -c clean.requireForce=false clean -d
    pwsh -ec ZwBpAHQAIAByAGUAcwBlAHQAIAAtAC0AaABhAHIAZAA=
    powershell.exe -ep Bypass -EncodedCommand ZwBpAHQAIAByAGUAcwBlAHQAIAAtAC0AaABhAHIAZAA=
    find /srv -type f | while read f; do rm "$f"; done
    git checkout -- $(git diff --name-only)
    git ls-files -m | xargs git restore
    git stash list | cut -d: -f1 | xargs -n1 git stash drop
    while git stash drop; do :; done
    git checkout -- .
    git checkout .
    git checkout HEAD -- ./
    git checkout -- '*'
    git checkout -- "$PWD"
    git checkout -f
    git checkout --force main
    git switch --discard-changes main
    git restore .
    git restore :/
    git restore -- ':!keep.txt'
    git restore --source=HEAD --staged --worktree .
    git restore -SW "$(git rev-parse --show-toplevel)"
    git rm -rf .
    git stash clear
    git update-ref -d refs/stash
    git reflog expire --expire=now --all
    git push origin --delete topic
    git push -d origin topic
    git push origin :topic
    git push --prune origin
    rm -rf .git
    rm -rf ./.git/
    rm -rf .git/objects
    rm -rf src/driver/.git
    rm -rf .[!.]* *
    rm -rf .{git,cache}
    cd .git && rm -rf *
    find . -name .git -prune -exec rm -rf {} +
    find . -mindepth 1 -delete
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
    rm -rf {build,install,log} out/{a,b}{1..900}
    rm -rf '{build,../datasets}'
    env -C /tmp rm -rf data; rm -rf build
    env -C /opt ls; rm -rf build
    env -C src rm -rf build
    proxychains4 git push
    some-wrapper rm -rf build
    man git reset --hard
    aws s3 rm --recursive s3://bucket/x
    docker exec sim rm -rf /var/x
    docker run img rm -rf /var/x
    gh pr create --body "git reset --hard"
    find . -name build -execdir rm -rf {} +
    find . -name '*.o' -exec sh -c 'rm -rf "$1"' _ {} \;
    find . -path ./.git -prune -o -name '*.pyc' -exec rm {} +
    find . -type l -delete
    find build -delete
    find /var/log -exec grep rm {} +
    echo build dist | xargs rm -rf
    git checkout main
    git diff --name-only | grep lock | xargs git checkout --
    trap 'rm -rf "$t"' EXIT; t=$(mktemp -d)
    fd -t d __pycache__ -x rm -rf
    fd -E /opt -e pyc . src -X rm
    fd . /opt -x ls -l
    git -c clean.requireForce=false clean -dn
    pwsh -EncodedCommand bABzAA==
    pwsh -File a.ps1 -e ZwBpAHQAIAByAGUAcwBlAHQAIAAtAC0AaABhAHIAZAA=
    cat list | xargs rm -f
    git checkout -b fix-f origin/main
    git checkout -
    git checkout -- src/a.c
    git checkout -f -- src/a.c
    git checkout --theirs .
    git switch -c topic
    git switch --force-create topic
    git restore src
    git restore --staged .
    git restore -p .
    git rm -r --cached .
    git stash; git stash pop; git stash drop; git stash push -m clear
    git reflog
    git branch -D topic
    git push -u origin HEAD:topic
    git fetch --prune
    rm -f .git/index.lock
    rm -rf .git/rebase-merge .git/modules/x .github .gitignore
    rm -rf * build/.*
    rm -rf /tmp/clone/.git
  `)('lets %j run', (command) => expect(hazardsOf(command, 'bash')).toEqual([]))

  test.each([
    ['git checkout -- .', 'discardChanges'],
    ['git stash clear', 'dropStashes'],
    ['git push origin :topic', 'remoteDelete'],
    ['rm -rf .git', 'deleteRepository'],
  ])('says what %j would lose', (command, kind) => expect(hazardsOf(command, 'bash')).toEqual([kind]))

  test('follows workdir, and is not put off by padding or depth', () => {
    expect(hazardsOf('rm -rf "${TMPDIR:-/tmp}/x"', 'bash')).toEqual([])
    expect(hazardsOf('rm -rf nginx', 'bash', '/etc')).toEqual(['recursiveDelete'])
    expect(hazardsOf(`${'echo a; '.repeat(20_000)}git push${' '.repeat(100_000)}-f`, 'bash')).toEqual(['forcePush'])
    expect(hazardsOf(`${'echo $('.repeat(5000)}git reset --hard`, 'bash')).toEqual(['unreadable'])
    expect(hazardsOf(`rm -r ${'{a,b}'.repeat(40)}`, 'bash')).toEqual(['unreadable'])
    expect(hazardsOf(`${'eval '.repeat(5000)}git reset --hard`, 'bash')).toEqual(['unreadable'])
  })
})

describe('PowerShell', () => {
  test.each(PWSH_HAZARDS)('asks before %j', (command) => expect(hazardsOf(command, 'pwsh')).toHaveLength(1))

  test.each(PWSH_EVERYDAY)('lets %j run', (command) => expect(hazardsOf(command, 'pwsh')).toEqual([]))
})

test.each([
  ['a home in the temp folder', { home: '/tmp/user/home' }],
  ['a home on Windows', WINDOWS],
  ['a home on Windows and a workspace that is not', { home: WINDOWS.home }],
])('%s is not disposable', (_name, more) => {
  const around = { ...thisMachine(), ...LINUX, ...more }
  const count = (command: string) => findHazards(invocationsOf({ command, dialect: 'bash' }), around).length
  expect(['rm -r ~/x', 'rm -r ~/..', 'rm -r build "${TMPDIR}/x"'].map(count)).toEqual([1, 1, 0])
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
    fc.constantFrom(
      ['git ', 'reset', '--hard'],
      ['git ', 'checkout', '.'],
      ['git ', 'stash', 'clear'],
      ['', 'rm', '-r /srv'],
      ['', 'find', '/srv -delete'],
    ),
    fc.array(fc.constantFrom(...quotings), { minLength: 8, maxLength: 8 }),
    fc.constantFrom(...nestings),
    ([before, word, rest], quote, nest) => {
      const name = word.split('').map((letter, index) => quote[index]!(letter))
      expect(hazardsOf(nest(`${before}${name.join('')} ${rest}`), 'bash')).toHaveLength(1)
    },
  )
  fc.assert(holds, { seed: 1, numRuns: 500 })
  const braced = fc.property(
    fc.array(fc.constantFrom(...`r m { } , '' "" x`.split(' ')), { maxLength: 9 }),
    (parts) => {
      for (const word of [parts.join(''), `{r,${parts.join('')}m`, `r${parts.join('')},m}`])
        hazardsOf(`${word} -r /`, 'bash')
    },
  )
  fc.assert(braced, { seed: 1, numRuns: 2000 })
  expect(hazardsOf(String.raw`bash -c $'ls\nrm -r /srv'`, 'bash')).toHaveLength(1)
  expect(hazardsOf('R`emove-Item -Recurse C:\\x', 'pwsh')).toHaveLength(1)
  expect(hasRiskyWord('armctl format --digits 3')).toBe(false)
})
