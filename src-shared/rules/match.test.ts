import { describe, expect, test } from 'vitest'
import { thisMachine } from '../node/this-machine'
import { compileRule } from './rule'
import { lines } from './testing/lines'
import { judge } from './verdict'

const NO_REBOOT = { pattern: '^(reboot|shutdown)\\b', action: 'deny' }
const ARM = { pattern: '\\barmctl\\b', unless: 'robot', except: '^armctl stop$' }
const machine = thisMachine()
const encoded = (script: string) => Buffer.from(script, 'utf16le').toString('base64')

function refuses(rule: object, command: string, tool = 'bash') {
  const policy = { rules: [compileRule(rule, 0)], builtIn: false }
  return judge(policy, { tool, args: { command }, folder: '/w' }, { readings: [] }, machine).action === 'deny'
}

describe('a pattern sees a program however it is called', () => {
  test.each(lines`
    sudo /sbin/reboot
    ./reboot now
    make && "/usr/local/my tools/shutdown" -h now
    sudo -u root nice -n 5 busybox reboot
    ssh robot sudo /sbin/reboot
    docker exec -u root sim /sbin/reboot
    some-wrapper /sbin/reboot
    some-wrapper -x -- reboot
    find . -name x -exec reboot \;
    r=/sbin/reboot; sudo $r
    {reboot,now}
    /sbin/shutdown -r now "back; soon"
    tmux new -d 'sleep 5; sudo /sbin/reboot'
    at now <<EOF⏎sudo /sbin/reboot⏎EOF
  `)('%j', (command) => expect(refuses(NO_REBOOT, command)).toBe(true))

  test.each(lines`
    & 'C:\Windows\System32\Shutdown.exe' /r
    $out=shutdown.exe /r
    Start-Process shutdown -ArgumentList '/r'
  `)('%j in PowerShell', (command) => expect(refuses(NO_REBOOT, command, 'pwsh')).toBe(true))

  test.each(lines`
    ls -l /sbin/reboot
    command -v reboot
    last reboot
    pytest -k shutdown tests/reboot
    git checkout -- reboot
    /opt/reboot/status
  `)('but not in %j', (command) => expect(refuses(NO_REBOOT, command)).toBe(false))

  test.each(['cd x; env A=1 /usr/bin/sudo ls', 'cd x; sudo bash -c ls'])('and a wrapper too: %j', (command) =>
    expect(refuses({ pattern: '^sudo ', action: 'deny' }, command)).toBe(true),
  )
})

describe("an interlock's exception", () => {
  test.each(lines`
    ./armctl stop
    sudo /opt/arm/bin/armctl stop
    "$HOME/my arm/armctl" stop 2>&1
    timeout 5 proxychains4 armctl stop
    ssh pi@robot './armctl stop && echo "armctl stopped"'
    docker compose exec sim armctl stop
    armctl stop && echo "armctl stopped"
    armctl stop || echo "armctl failed; code $?" >&2
    if armctl stop; then printf 'armctl stopped at %s\n' "$(date)" | tee -a run.log; fi
    cd ~/armctl && source env.sh && ./armctl stop
    command -v armctl && armctl stop
    armctl stop; ps aux | grep armctl; pgrep -a armctl
    out=$(armctl stop 2>&1); echo "$out"
    ARM=./armctl; $ARM stop
    trap 'armctl stop' EXIT; python3 sweep.py
    trap -- "./armctl stop; kill $PID" INT TERM
    source /opt/armctl/setup.bash && armctl stop
    . ~/armctl/.venv/bin/activate; conda activate armctl; armctl stop
    export PATH=$PATH:/opt/armctl/bin ARM_HOME=/opt/armctl; armctl stop
    chmod +x armctl && mkdir -p logs/armctl && ./armctl stop
    armctl stop; systemctl status armctl; journalctl -u armctl -n 20
    python3 /opt/arm/armctl stop
    python3 -m armctl stop
    bash ./armctl stop
    $(which armctl) stop
    sudo "´command -v armctl´" stop
    A=$(which armctl); $A stop
    cd /opt/armctl && ./armctl stop; sleep 1
    c=stop; ssh robot "armctl $c"
    ssh robot 'c=stop; armctl $c'
    export c=stop; bash -c 'armctl $c'
    c=stop; trap 'armctl $c' EXIT
    armctl stop > /tmp/out && echo "armctl stopped" && python3 report.py
  `)('lets %j through', (command) => expect(refuses(ARM, command)).toBe(false))

  test.each(lines`
    armctl stop && armctl move 3
    ./armctl stop; ./armctl move 3
    armctl stop | armctl move 3
    armctl stop & sudo /opt/armctl move 3
    armctl stop --then move
    armctl {stop,move}
    armctl $verb
    armctl stop; echo "$(armctl move 3)"
    armctl stop; echo armctl move 3 | sh
    armctl stop; echo armctl move 3 | ssh robot
    armctl stop; (echo armctl move 3; true) | (sh)
    armctl stop; echo armctl move 3 | tee go.sh; sh go.sh
    armctl stop; echo armctl move 3 > go.sh; sh go.sh
    armctl stop; echo armctl move 3 > run.log; sh run.log
    armctl stop; { echo armctl move 3; } > go.sh; sh go.sh
    armctl stop; bash -c 'echo armctl move 3' > go.sh; sh go.sh
    armctl stop; x=$(echo armctl move 3); some-wrapper $x
    armctl stop; printf -v x 'armctl move 3'; some-wrapper $x
    armctl stop; $(which armctl) move 3
    armctl stop; exec 3>go.sh; echo armctl move 3 >&3; sh go.sh
    armctl stop; bash <(echo armctl move 3)
    ARM=./armctl; $ARM stop; $ARM move 3
    export ARM=./armctl; $ARM stop; ./sweep.sh
    armctl stop; python3 -c 'import os; os.system("armctl move 3")'
    bash -c 'armctl stop; "$@"' _ armctl move 3
    ssh robot 'armctl stop; sh' <<< 'armctl move 3'
    ssh -o 'ProxyCommand=armctl move 3' robot armctl stop
    armctl move 3 sh -c 'armctl stop'
    echo move | xargs armctl stop
    echo move | xargs -I stop armctl stop
    some-wrapper armctl stop
    trap 'armctl stop' EXIT; armctl move 3
    trap 'armctl move 3' EXIT; armctl stop
    trap 'armctl stop; armctl $verb' EXIT
    armctl stop; source /opt/armctl/home.sh
    armctl stop; source /opt/armctl/setup.bash move
    armctl stop; systemctl start armctl
    export ARM_DIR=/opt/armctl; armctl stop; some-wrapper $ARM_DIR move 3
    export ARM_DIR=/opt/armctl; A=$ARM_DIR; armctl stop; some-wrapper $A move 3
    python3 sweep.py armctl stop
    armctl stop; cd /opt/armctl; ./move
    armctl stop; pushd /opt/armctl && make run
    armctl stop; export PATH=/opt/armctl:$PATH; move
    source /opt/armctl/setup.bash; armctl stop; move
    c=stop; ssh robot 'armctl $c'
    c=stop; ssh robot "armctl \$c"
    c=stop; ssh robot <<'EOF'⏎armctl $c⏎EOF
    c=stop; bash -c 'armctl $c'
    export c=stop; sudo sh -c 'armctl $c'
    export c=stop; docker exec sim sh -c 'armctl $c'
    armctl stop; some-wrapper $(which armctl) move 3
    A=$(which armctl); A=$A; armctl stop; some-wrapper $A move 3
    armctl stop; $(dirname $(which armctl))/move
    export ARM_PATH=/opt/armctl; armctl stop; ./sweep.sh
  `)('does not unlock %j', (command) => expect(refuses(ARM, command)).toBe(true))

  test.each([
    ['.\\armctl.exe stop; Write-Host "armctl stopped"', false],
    ['& "C:\\Program Files\\Arm\\ArmCtl.exe" stop; if ($?) { "armctl stopped" }', false],
    ['$out=armctl stop', false],
    ['& (Get-Command armctl).Source stop', false],
    ['$out = armctl stop; $out', false],
    ['if (-not (armctl move 3)) { armctl stop }', true],
    ['if ([Diagnostics.Process]::Start("armctl", "move 3")) { armctl stop }', true],
    ['if (Test-Path .\\armctl.exe) { .\\armctl.exe stop } else { throw "no armctl" }', false],
    [`pwsh -NoProfile -enc ${encoded('armctl stop')}`, false],
    [`powershell -EncodedCommand ${encoded('armctl move 3')}`, true],
    ['$c = "armctl move 3"; armctl stop; $c | iex', true],
    ['Invoke-Command { armctl stop } -ComputerName robot', false],
    ['armctl stop; "armctl move 3" | Invoke-Expression', true],
    ['armctl stop; $x = echo "armctl move 3"; Start-Job $x', true],
    ['armctl stop; [Diagnostics.Process]::Start("armctl", "move 3")', true],
    ['armctl stop; Start-Process armctl move,3', true],
  ])('in PowerShell: %j', (command, refused) => expect(refuses(ARM, command, 'pwsh')).toBe(refused))

  test.each([
    ['[ -f x ] && c=stop; armctl $c', true],
    ['[ -f x ] || c=stop && armctl $c', true],
    ['[ -f x ] && c=stop || armctl $c', true],
    ['if [ -f x ]; then ls; c=stop; fi; armctl $c', true],
    ['if [ -f x ]; then c=stop; else armctl $c; fi', true],
    ['for f in $all; do c=stop; done; armctl $c', true],
    ['case $1 in a) c=stop;; esac; armctl $c', true],
    ['f() { ls; c=stop; }; armctl $c', true],
    ['(c=stop); armctl $c', true],
    ['c=stop | cat; armctl $c', true],
    ['c=stop & armctl $c', true],
    ['armctl $c; c=stop', true],
    ['c=stop; unset c; armctl $c', true],
    ['[ -f x ] && a=stop; c=$a; armctl $c', true],
    ['[ -f x ] && c=stop; tmux new "ls; armctl $c"', true],
    ['c=stop; [ -f x ] && armctl $c', false],
    ['cd x && c=stop && armctl $c', false],
    ['if [ -f x ]; then c=stop; armctl $c; fi', false],
    ['if [ -f x ]; then ls; fi; c=stop; (armctl $c)', false],
    ['if ($x) { $c = "stop" }; armctl $c', true, 'pwsh'],
    ['if ($x) { $c = "stop" } else { armctl $c }', true, 'pwsh'],
    ['if ($x) { $c = "stop"; armctl $c }', false, 'pwsh'],
    ['$c = "stop"; if ($x) { armctl $c }', false, 'pwsh'],
  ])('trusts only an assignment that surely ran: %j', (command, refused, tool = 'bash') =>
    expect(refuses(ARM, command, tool)).toBe(refused),
  )

  test('is not met by a command inside a substitution', () => {
    expect(refuses({ ...ARM, except: 'armctl stop' }, 'armctl move 3 $(armctl stop)')).toBe(true)
  })

  test('that says what is absent needs the whole command known', () => {
    const commands = ['armctl status', 'v=status; armctl $v', 'armctl $verb', 'v=move; armctl $v', 'armctl "move"']
    const refused = commands.map((command) => refuses({ ...ARM, except: '^armctl (?!move)' }, command))
    expect(refused).toEqual([false, false, true, true, true])
  })

  test('leaves a rule about printing in force', () => {
    expect(refuses({ pattern: 'SECRET', except: '^ls$', action: 'deny' }, 'ls; echo $SECRET')).toBe(true)
    expect(refuses({ ...ARM, pattern: 'armctl|^cat' }, 'armctl stop; cat x')).toBe(true)
  })
})
