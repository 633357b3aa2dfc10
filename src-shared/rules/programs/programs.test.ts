import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import fc from 'fast-check'
import { afterAll, describe, expect, test } from 'vitest'
import { readHere } from '../../node/scripts/readers'
import { withFiles } from '../../node/scripts/with-files'
import { thisMachine } from '../../node/this-machine'
import { compileRule } from '../rule'
import { lines } from '../testing/lines'
import { examine, judge } from '../verdict'

const ARM = { id: 'arm', programs: ['armctl'], unless: 'robot', except: '^armctl (stop|status)$' }
const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le')
const FILES = {
  'sweep.sh': '#!/bin/bash\nfor i in 1 2 3; do\n  armctl move $i\ndone\n',
  sweep: '#!/usr/bin/env bash\nARM=${ARM:-/opt/bin/armctl}\n"$ARM" move 3\n',
  test: 'armctl move 3',
  'crlf.sh': 'set -e\r\narmctl \\\r\n  move 3\r\n',
  'park.sh': "# armctl move 3 is in sweep.sh, so don't\r\necho 'armctl is stopping'\r\nc=stop\r\narmctl $c\r\n",
  'verb.sh': 'armctl "$@"',
  'given.sh': '$TOOL move 3',
  'outer.sh': 'bash sweep.sh',
  'deep/go.sh': 'ssh robot armctl move 3',
  'deep/sweep.sh': 'echo nothing',
  'my scripts/go.sh': 'armctl move 3',
  'bin/armctl': '#!/bin/sh\nexec ssh robot armctl "$@"',
  'bin/wave.sh': 'armctl move 3',
  'bin/home-all': '#!/bin/sh\narmctl move 0',
  'bin/home-all.cmd': 'armctl move 0',
  'bin/park': '#!/bin/sh\narmctl stop',
  'bin/bundled': `#!/usr/bin/env node\n${'// padding\n'.repeat(110_000)}`,
  'deep/nod': 'armctl move 1',
  'keys.py': 'import subprocess\nsubprocess.run(["ls"])\nseen = {"armctl": 1}\ntotal = seen["armctl"]\n',
  'returns.py': 'import subprocess\ndef base():\n    return ["armctl"]\nsubprocess.run(base() + ["move"])\n',
  'drive.py': 'import subprocess\nfor i in range(3):\n    subprocess.run(["armctl", "move", str(i)], check=True)\n',
  'const.py': 'import os\nARM = "/opt/bin/armctl"\nos.system(f"{ARM} move {3}")\n',
  'park.py': `"""armctl move is not used.\n"""\nimport subprocess\nARM = 'armctl'\n# armctl move 3\nprint("armctl move 3")\nsubprocess.run([ARM, "stop"], check=True)\n`,
  'report.py': 'rows = ["armctl move 3"]\nprint(len(rows))\n',
  'drive.js': "const { spawnSync } = require('node:child_process')\nspawnSync('armctl', ['move', '3'])\n",
  'park.js': "// armctl move 3\nrequire('child_process').execFileSync('armctl', ['stop'], { stdio: 'inherit' })\n",
  'sweep.ps1': utf16('1..3 | ForEach-Object {\r\n  & "C:\\Arm\\ArmCtl.exe" move $_\r\n}\r\n'),
  'park.ps1': utf16('<# armctl move 3 #>\r\nWrite-Host "armctl move"\r\nArmCtl.exe stop\r\n'),
  'sweep.bat': "@echo off\r\necho Don't touch\r\nfor /L %%i in (1,1,3) do armctl.exe move %%i\r\n",
  'set.cmd': '@set "ARM=C:\\My Arm\\armctl.exe"\r\nif exist x (\r\n  call "%ARM%" move 3\r\n)\r\n',
  'park.bat':
    '@echo off\r\nREM armctl move 3 & armctl move\r\n:: armctl move 3\r\necho armctl move\r\n@armctl stop 2>&1\r\n',
  'package.json': JSON.stringify({ scripts: { test: 'vitest armctl', sweep: 'bash sweep.sh' } }),
  Makefile: 'ARM = armctl\n\nbuild:\n\tcc -o armctl arm.c\n\nsweep: build move\n\nmove:\n\t@$(ARM) move 3\n',
  justfile: [
    'arm := "armctl"',
    'alias s := sweep',
    'build:\n  cc -o armctl arm.c',
    "# Moves\n[no-cd]\n@sweep n='3': build (nod n) && park\n  echo done",
    'nod n:\n  echo nod\n\n  -@{{ arm }} move {{n}}',
    'park:\n  {{arm}} stop',
    'send verb="status" *more:\n  armctl {{verb}} {{more}}',
    'again:\n  just nod 1',
    'py:\n  #!/usr/bin/env python3\n  import os\n  os.system("armctl move 3")',
  ].join('\n'),
  'deep/more/.justfile': 'go:\r\n\tarmctl move 3\r\n',
  'node_modules/tool/cli.js': `exec("armctl move")`,
  tool: Buffer.from('\x7fELF\0\0armctl move 3'),
  'huge.sh': `${'# padding\n'.repeat(110_000)}`,
  'long.sh': `${'echo padding\n'.repeat(20_000)}armctl move 3`,
  'long-clean.sh': 'echo padding\n'.repeat(20_000),
}

const folder = mkdtempSync(join(tmpdir(), 'belfry-'))
afterAll(() => rmSync(folder, { recursive: true }))
for (const [name, content] of Object.entries(FILES)) {
  mkdirSync(dirname(join(folder, name)), { recursive: true })
  writeFileSync(join(folder, name), content)
}
const machine = { ...thisMachine(), env: { PATH: 'bin', PWD: tmpdir() } }

const callOf = (command, tool = 'bash') => ({ tool, args: { command }, folder })
const policyOf = (...rules) => ({ rules: rules.map(compileRule), builtIn: false })
const verdict = (command, tool?, ...rules) =>
  withFiles(machine, { reader: readHere, deadlineMs: 60_000 }, (read) =>
    judge(policyOf(...(rules.length > 0 ? rules : [ARM])), callOf(command, tool), { readings: [] }, read),
  )
const actionsOf = (commands, ...rules) =>
  Promise.all(commands.map(async (line) => (await verdict(line, 'bash', ...rules)).action))

const refuses = (commands, tool?, rule = ARM) =>
  test.each(commands)('refuses %j', async (command) => expect((await verdict(command, tool, rule)).action).toBe('deny'))
const passes = (commands, tool?, rule = ARM) =>
  test.each(commands)('passes %j', async (command) => expect((await verdict(command, tool, rule)).action).toBeNull())

describe('a program, by any path or wrapper', () => {
  refuses(lines`
    armctl
    /opt/bin/armctl move 3
    ar"mc"tl move 3
    cd /opt && sudo -u pi env A=1 timeout 5 nohup ./armctl move 3 &
    seq 3 | xargs -n1 armctl move
    find . -name '*.pose' -exec armctl load {} \;
    docker exec -it sim armctl move 3
    docker run --rm --name arm img armctl
    watch -n 1 armctl move 3
    uv run armctl move 3
    python3 -m armctl.cli move 3
    python tools/armctl.py move 3
    cargo run --bin armctl -- move 3
    cargo run -p armctl
    bazel run //pkg:armctl
    bazel run -c opt @arm//tools/arm:armctl -- move 3
    bazelisk run :armctl
    nix run .#armctl
    sg dialout 'armctl move 3'
    distrobox enter sim -e armctl move 3
    perf record -g armctl --home
    gdb --args armctl move 3
    hyperfine 'armctl move 3'
    git bisect run armctl move 3
    git rebase -x 'armctl move 3' main
    tmux new -d -s arm armctl move 3
    ssh -p 22 pi@robot 'cd arm; sudo ./armctl move 3'
    ssh gate ssh robot bash -c "'armctl move 3'"
    plink robot armctl move 3
    echo "$(armctl move 3)"
    go() { armctl move "$1"; }; go 3
    A=armctl; [ -f x ] && A=ls; $A move 3
    CMD="cd /opt; armctl move 3"; eval "$CMD"
    for tool in ls armctl; do $tool move; done
    alias a=armctl; a move 3
    $(which armctl) move 3
    "$(find /opt -name armctl)" move 3
    bash -c '"$@"' _ armctl move 3
    armctl move 3 sh -c 'armctl stop'
  `)
  refuses(
    lines`
      & 'C:\Program Files\Arm\ArmCtl.EXE' move 3
      Start-Process -FilePath armctl.exe -ArgumentList 'move','3' -Wait
      cmd /c "armctl.cmd move 3"
      cmd /c call sweep.bat
      wsl -d Ubuntu -- armctl move 3
      pwsh -NoProfile -Command "armctl move 3"
      $arm = 'C:\My Arm\armctl.exe'; & $arm move 3
      & (Get-Command armctl).Source move 3
      $c = "armctl move 3"; iex $c
      "armctl move 3" | Invoke-Expression
      Invoke-Command -ComputerName robot { armctl move 3 }
      [Diagnostics.Process]::Start("armctl", "move 3")
    `,
    'pwsh',
  )
  refuses(['armctl move 3'], 'mcp__ssh__exec')
})

describe('inline code', () =>
  refuses(lines`
    bash -lc 'armctl move 3'
    python3 -c 'import os; os.system("armctl move 3")'
    python3 -c "import subprocess as s; s.run(['sudo', 'armctl', 'move', '3'])"
    python3 -c 'import os; os.system("armctl " + verb)'
    python3 -c 'import os; os.system("bash sweep.sh")'
    python3 - <<'EOF'⏎import subprocess, shutil⏎subprocess.run([shutil.which("armctl"), "move"])⏎EOF
    python3 -c 'import os; n = 7 // 2; os.system("armctl move 3")'
    python3 <<EOF⏎line = "armctl move 3"⏎print(line)⏎subprocess.run(line.split())⏎EOF
    python3 <<EOF⏎words = ["armctl", "stop"]⏎words.append(more)⏎subprocess.run(words)⏎EOF
    python3 -c 'import os; os.spawnl(os.environ.get("ARM", "armctl"), "move")'
    ssh robot python3 <<EOF⏎import os⏎os.system('armctl move 3')⏎EOF
    node -e 'require("child_process").execSync(´armctl move 3´)'
    perl -e '´armctl move 3´'
    awk '{ system("armctl move " $1) }' poses
    bash <<EOF⏎armctl move 3⏎EOF
    cat <<EOF | ssh robot⏎armctl move 3⏎EOF
    echo armctl move 3 | sudo sh
    printf '%s\n' 'armctl move 3' | tee log | bash -s
    (echo armctl move 3; echo exit) | sh
    { echo armctl move 3; } | docker exec -i sim sh
    echo 'armctl move 3' | xargs -I{} sh -c {}
    echo 'import os; os.system("armctl move 3")' | python3
    bash <(echo armctl move 3)
  `))

describe('a script that the call runs', () => {
  refuses(lines`
    bash sweep.sh
    ./sweep.sh
    ./sweep
    ./test
    wave.sh
    home-all
    timeout 9 home-all
    PATH=deep:$PATH nod
    export PATH=deep:$PATH; nod
    bash "$PWD/deep/go.sh"
    python3 returns.py
    python3 -m cProfile drive.py
    coverage run drive.py
    sh -ex crlf.sh
    source sweep.sh
    . ./sweep.sh
    bash verb.sh move 3
    TOOL=armctl bash given.sh
    cd deep && timeout 9 bash go.sh
    bash "my scripts/go.sh"
    cd "$(git rev-parse --show-toplevel)"; bash sweep.sh
    for s in park.sh sweep.sh; do bash $s; done
    for s in deep/*.sh; do bash "$s"; done
    find deep -name 'g*.sh' -exec bash {} \;
    ls sweep.sh | xargs bash
    python3 -u drive.py
    python3 const.py
    python3 -m drive
    uv run drive.py
    node drive.js
    perf record ./sweep.sh
    bash < sweep.sh
    cat sweep.sh | ssh robot bash
    ssh robot 'bash -s' < sweep.sh
    ssh robot "$(cat sweep.sh)"
    scp deep/go.sh robot:run.sh && ssh robot ./run.sh
    ssh robot 'cd work && bash sweep.sh'
    cp sweep.sh /tmp/x.sh; bash /tmp/x.sh
    echo 'armctl move 3' > new.sh && chmod +x new.sh && ./new.sh
    echo 'armctl move 3' >> park.sh; bash park.sh
    echo ls >> sweep.sh; bash sweep.sh
    { echo armctl move 3; } > new.sh; sh new.sh
    cat > new.py <<EOF⏎import os⏎os.system("armctl move 3")⏎EOF⏎python3 new.py
    sed -i 's/echo/armctl/' deep/sweep.sh; bash deep/sweep.sh
    python3 -c 'open("new.sh", "w").write("armctl move 3")'; sh new.sh
    npm run sweep
    make -j 2 sweep
    just sweep
    just s 2
    just build nod 2
    just send move 3
    just again
    just py
    cd deep && just sweep
    just deep/more/go
    just -f deep/more/.justfile
    bash huge.sh
    bash long.sh
  `)
  refuses(
    lines`
      .\sweep.ps1
      . .\sweep.ps1
      powershell -ExecutionPolicy Bypass -File sweep.ps1
      pwsh -File .\sweep.ps1
      Get-Content sweep.ps1 -Raw | iex
      Set-Location deep; bash .\go.sh
      .\sweep.bat
      home-all
      cmd /c set.cmd
      Start-Process python -ArgumentList drive.py
      Set-Content new.ps1 'armctl move 3'; .\new.ps1
      'armctl move 3' | Out-File -Encoding utf8 new.ps1; & .\new.ps1
    `,
    'pwsh',
  )
  passes(lines`
    bash park.sh
    park
    bundled
    nod
    ssh robot home-all
    python3 keys.py
    python3 park.py
    python3 report.py
    node park.js
    cd deep; bash sweep.sh
    echo ls > sweep.sh; bash sweep.sh
    bash -n sweep.sh
    python3 -m py_compile drive.py
    bash outer.sh
    bash missing.sh
    ssh robot ./unknown.sh
    ./tool
    bash long-clean.sh
    node node_modules/tool/cli.js
    npm test
    make
    make armctl
    just
    just park
    just send
    just build park
    just --show sweep
    just arm=echo sweep
  `)
  passes(['.\\park.ps1', '.\\park.bat'], 'pwsh')

  test('is named in the verdict, with the command in it', async () => {
    expect((await verdict('bash sweep.sh')).denying.sighting).toEqual({ command: 'armctl move $i', script: 'sweep.sh' })
    expect((await verdict('bash huge.sh')).denying.sighting).toMatchObject({ script: 'huge.sh', isUnclear: true })
  })

  test.runIf(process.platform === 'linux')(
    'is not opened if it is a pipe or a device, and is followed if a link',
    async () => {
      execFileSync('mkfifo', [join(folder, 'pipe.sh')])
      symlinkSync(join(folder, 'bin/armctl'), join(folder, 'go'))
      const commands = ['bash pipe.sh', 'bash /dev/zero', './go move 3', './go stop']
      expect(await actionsOf(commands)).toEqual(['deny', 'deny', 'deny', null])
    },
  )

  test('is all that is read', async () => {
    const read = []
    const reader = (questions, deadline) => (
      read.push(...questions.map(({ path }) => path)),
      readHere(questions, deadline)
    )
    const everyday =
      'git status; cat sweep.sh | grep x > out; pytest tests/a.py && cargo test; cp sweep.sh b; bash park.sh'
    await withFiles(machine, { reader }, (files) => examine(policyOf(ARM), callOf(everyday), files))
    expect(read).toEqual([join(folder, 'park.sh')])
  })
})

describe('the name alone', () => {
  passes(lines`
    grep -n armctl sweep.sh
    rg 'armctl move' . | head; git grep armctl -- src; ack armctl src
    find . -name armctl -exec grep -l armctl {} +
    ls | xargs grep armctl
    ast-grep -p armctl src; codesearch armctl src; clang-tidy armctl --fix
    tmux new -s armctl -d; python3 report.py --device armctl --out a.png
    ssh robot grep armctl sweep.sh
    cat sweep.sh; less drive.py; vim sweep.sh; shellcheck sweep.sh; chmod +x ./sweep.sh
    sed -i 's/armctl move 3/armctl move 2/' sweep.sh
    cat > new.sh <<EOF⏎armctl move 3⏎EOF
    which armctl; command -v armctl; man armctl; type armctl; ls -l /opt/bin/armctl
    echo armctl move 3; printf 'armctl move\n' >> notes.md # armctl move
    git commit -am "armctl move: slow down" && gh pr create --title 'armctl move'
    git commit -m "$(cat <<'EOF'⏎armctl move 3⏎EOF⏎)"
    MSG="armctl move 3" git commit
    cd /opt/armctl; armctl-sim move; ./myarmctl move; cat armctl.log
    pytest -k armctl tests; python3 -m pytest tests/armctl -x; pip install armctl
    cargo build -p armctl --release; docker logs armctl -f; systemctl status armctl
    sg run -p armctl src; sg -p 'armctl move $A'; bazel build //pkg:armctl; bazel run //armctl:lint
    platformio run -e armctl; pio run -e armctl -t upload; west build -b armctl --pristine
    sudo -u armctl ls; ssh armctl ls; docker exec armctl ls
    pkill -f 'armctl move' || die "armctl is still running"
    python3 -c 'print("armctl move 3")'
    python3 -c 'import subprocess; subprocess.run(["grep", "armctl", "sweep.sh"])'
    python3 - <<EOF⏎text = open("sweep.sh").read().replace("armctl move 3", "armctl move 2")⏎EOF
    node -e 'console.log("armctl move 3")'
    awk '/armctl move/ { print }' sweep.sh
    cat sweep.sh | python3 report.py
  `)
  passes(
    ['Select-String armctl .\\sweep.ps1; Get-Content .\\sweep.ps1', 'Get-Command armctl -All; "armctl move 3"'],
    'pwsh',
  )
  test('in a file that is written passes', () => {
    const call = { tool: 'write', args: { file_path: 'x.sh', content: 'armctl move 3' }, folder }
    expect(examine(policyOf(ARM), call, machine)).toBeUndefined()
  })
})

describe('an exception', () => {
  passes(lines`
    /opt/bin/armctl stop
    ssh robot armctl stop
    ./bin/armctl stop
    sh bin/armctl stop
    python3 -m armctl stop
    $(which armctl) stop
    A=./armctl; $A stop && echo "armctl stopped"
    c=stop; ssh robot "armctl $c"
    adb shell armctl stop
    bazel run //pkg:armctl -- stop
    cargo run --bin armctl -- stop
    python3 -c 'import os; os.system("armctl stop")'
  `)
  passes(['& "C:\\Arm\\ARMCTL.EXE" stop', 'Start-Process armctl stop'], 'pwsh')
  refuses(lines`
    armctl stop; armctl move 3
    armctl stop && bash sweep.sh
    armctl stop --then move
    ./bin/armctl move 3
    echo move | xargs armctl stop
    c=stop; ssh robot 'armctl $c'
    [ -f x ] && c=stop; armctl $c
    python3 -c 'import subprocess; subprocess.run(["armctl", "stop"] + more)'
  `)
  passes(['bash verb.sh stop', './verb.sh stop', './huge.sh'], 'bash', {
    ...ARM,
    except: ['^verb\\.sh stop$', '^huge'],
  })
  refuses(['bash verb.sh move'], 'bash', { ...ARM, except: '^verb\\.sh stop$' })
})

describe('an entry of several words', () => {
  const rule = { ...ARM, programs: ['ros2 topic pub', 'armctl move', 'docker exec sim', 'python drive.js'] }
  refuses(
    lines`
      /opt/ros/bin/ros2 topic pub /cmd_vel
      armctl --port /dev/ttyUSB0 -v move 3
      ros2 topic $verb
      echo move | xargs armctl
      sudo docker exec sim ls
      python3 ./drive.js
    `,
    'bash',
    rule,
  )
  passes(['ros2 topic echo pub', 'ros2 topic', 'armctl show move', 'docker exec db ls'], 'bash', rule)
})

test('a rule that was pasted, or typed on a Chinese keyboard, means what it seems to', async () => {
  const rule = { ...ARM, programs: 'ls，ａｒｍｃｔｌ\u200b', except: ['^armctl\u00a0stop$', '^armctl\u3000status$'] }
  const actions = await actionsOf(['armctl move', 'armctl stop', 'armctl status'], rule)
  expect(actions).toEqual(['deny', null, null])
})

test('a rule with programs and a pattern holds for either, and an allow rule lifts only its own program', async () => {
  const rules = [
    { ...ARM, pattern: 'ttyUSB' },
    { programs: 'armctl home', action: 'allow' },
  ]
  const commands = ['echo 1 > /dev/ttyUSB0', 'armctl move', 'sudo ./armctl home 1', 'armctl home; armctl move', 'ls']
  const actions = await actionsOf(commands, ...rules)
  expect(actions).toEqual(['deny', 'deny', 'allow', 'deny', null])
})

test('whatever stands before it, a command on a line of its own is seen', async () => {
  const parts = lines`bash⏎sh -c⏎python3⏎-c⏎-m⏎ssh robot⏎sudo⏎xargs⏎cat⏎echo⏎park.sh⏎./sweep⏎$A⏎A=$A⏎A=bash⏎|⏎;⏎&&⏎> x.sh⏎x.sh⏎$(cat x.sh)⏎armctl stop⏎make⏎eval⏎alias sh=sh`
  const noise = fc.array(fc.constantFrom(...parts[0].split('\n')), { maxLength: 12 })
  const isSeen = fc.asyncProperty(noise, fc.constantFrom('bash', 'pwsh'), async (words, tool) => {
    expect((await verdict(`${words.join(' ')} ;\narmctl move 3`, tool)).action).toBe('deny')
  })
  await fc.assert(isSeen, { seed: 1, numRuns: 500 })
})
