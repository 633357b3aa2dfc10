import { afterOptions, optionValue, programOf, UNKNOWN } from './words'

interface Wrapper {
  /** Its options that take a value. */
  valued?: RegExp
  /** How many of its own operands come before the command. */
  operands?: number
  /** The option that names the folder in which the command runs. */
  folder?: RegExp
  /** With one of these options, the folder in which the command runs cannot be told. */
  moves?: RegExp
  /** With one of these options it runs no command, or runs a script that `nested.ts` reads. */
  unless?: RegExp
  /** The command runs in a container, where paths mean something else. */
  elsewhere?: boolean
}

export interface Unwrapped {
  words: string[]
  folder?: string
  elsewhere?: boolean
  placeholder?: string
}

const MAX_WRAPPERS = 20
export const ASSIGNMENT = /^[A-Za-z_]\w*=/
const KEYWORDS = new Set(['!', '{', 'if', 'then', 'elif', 'else', 'while', 'until', 'do', 'export', 'local', 'coproc'])
export const FOLDER_OPTION = /^(?:-C|--(?:chdir|cwd|cd|dir|directory|working-directory|workdir|wd))$/

/** Short options, which may end a cluster, and long ones. */
const options = (letters: string, names = '$.') => RegExp(`^(?:-[A-Za-z]{0,8}[${letters}]|--(?:${names}))$`)
const each = (names: string, wrapper: Wrapper = {}) => names.split(',').map((name) => [name, wrapper] as const)

/** Programs that run the rest of their line. One that is not here is never looked through for an exception. */
const WRAPPERS = new Map<string, Wrapper>([
  ...each('sudo', {
    valued: options('CDghpRrTtUu', 'user|group|chdir|prompt'),
    folder: /^(?:-D|--chdir)$/,
    moves: /^(?:-[EHnS]*iu?|--login)$/,
  }),
  ...each('doas,pkexec,gsudo,run0', { valued: options('Cu', 'user') }),
  ...each('runuser', { valued: options('gGu', 'user|group'), unless: /^(?:-l?c?|--command|--login)$/ }),
  ...each('env', { valued: options('Cu', 'chdir|unset'), folder: FOLDER_OPTION, unless: /^(?:-S|--split-string)/ }),
  ...each('command', { unless: /^-p?[vV]$/ }),
  ...each('exec', { valued: options('a') }),
  ...each('time', { valued: options('fo', 'format|output') }),
  ...each('nice,ionice', { valued: options('cn', 'adjustment|class|classdata') }),
  ...each('timeout,gtimeout', { valued: options('ks', 'kill-after|signal'), operands: 1 }),
  ...each('chrt,taskset,faketime,gosu,su-exec,setarch', { operands: 1 }),
  ...each('chroot', { operands: 1, moves: /^/ }),
  ...each('flock', { valued: options('Ew', 'timeout|wait'), operands: 1, unless: /^(?:-c|--command)$/ }),
  ...each('xargs', { valued: options('adEILnPs', 'arg-file|delimiter|max-args|max-procs') }),
  ...each('sshpass', { valued: options('dfPp') }),
  ...each('stdbuf', { valued: options('eio') }),
  ...each('wsl', { valued: options('du', 'cd|distribution|user'), folder: /^--cd$/ }),
  ...each('proxychains,proxychains4', { valued: options('f') }),
  ...each('torsocks', { valued: options('apPu') }),
  ...each('strace,ltrace', { valued: options('eEoPpsu') }),
  ...each('caffeinate', { valued: options('tw') }),
  ...each('xvfb-run', { valued: options('efnpsw') }),
  ...each('screen', { valued: options('cS'), unless: /^-[rxX]$/ }),
  ...each('systemd-run', { valued: options('EMpu', 'unit|property|setenv|working-directory'), folder: FOLDER_OPTION }),
  ...each('unshare,nsenter', { valued: /^(?:-[GStw]|--(?:target|wd))$/, folder: /^(?:-w|--wd)$/ }),
  ...each('builtin,nohup,setsid,busybox,chronic,unbuffer,winpty,tsocks,torify,fakeroot,eatmydata'),
  ...each('valgrind,firejail,numactl,prlimit,setpriv,systemd-inhibit,dbus-run-session,npx,bundle exec'),
  ...each('uv run,poetry run,pipenv run,pdm run,pixi run,npm exec,pnpm exec,yarn exec', {
    valued: options('Cp', 'with|python|project|directory|package|extra|group'),
    folder: FOLDER_OPTION,
  }),
  ...each('conda run,mamba run,micromamba run', { valued: options('np', 'name|prefix|cwd'), folder: FOLDER_OPTION }),
  ...each('ip netns', { operands: 2 }),
  ...each('docker exec,podman exec,docker compose exec,docker-compose exec,kubectl exec', {
    valued: options('cenuw', 'env|env-file|user|workdir|namespace|container'),
    operands: 1,
    elsewhere: true,
  }),
])
const FIRST_WORDS = new Set([...WRAPPERS.keys()].map((name) => name.split(' ')[0]))

export const isWrapper = (word: string): boolean => FIRST_WORDS.has(programOf(word))

function wrapperAt(words: string[], index: number): { wrapper: Wrapper; end: number } | undefined {
  let name = programOf(words[index])
  if (!FIRST_WORDS.has(name)) return undefined
  for (let length = 1; length <= 3; name += ` ${words[index + length++]}`) {
    const wrapper = WRAPPERS.get(name)
    if (!wrapper) continue
    let end = afterOptions(words, index + length, wrapper.valued)
    if (wrapper.operands) end = afterOptions(words, end + wrapper.operands, wrapper.valued)
    const runsNothing = end >= words.length || words.slice(index, end).some((word) => wrapper.unless?.test(word))
    return runsNothing ? undefined : { wrapper, end }
  }
  return undefined
}

function xargsPlaceholder(own: string[]): string {
  const bare = own.includes('-i') || own.includes('--replace')
  return bare ? '{}' : (optionValue(own, /^(?:-\w{0,8}I|-i|--replace)$/) ?? '')
}

/** Takes keywords, assignments and wrappers off the front of a command. */
export function unwrap(words: string[]): Unwrapped {
  const found: Unwrapped = { words }
  let index = 0
  for (let round = 0; round < MAX_WRAPPERS; round++) {
    while (KEYWORDS.has(words[index] ?? '') || ASSIGNMENT.test(words[index] ?? '')) index++
    if (words[index] === 'function' && words[index + 2] === '{') {
      index += 2
      continue
    }
    const { wrapper, end } = wrapperAt(words, index) ?? {}
    if (!wrapper || !end) break
    const own = words.slice(index, end)
    const folder = own.some((word) => wrapper.moves?.test(word))
      ? UNKNOWN
      : wrapper.folder && optionValue(own, wrapper.folder)
    if (folder) found.folder = found.folder && !/^[/~$]/.test(folder) ? `${found.folder}/${folder}` : folder
    found.elsewhere ||= wrapper.elsewhere
    if (programOf(own[0]) === 'xargs') found.placeholder = xargsPlaceholder(own)
    index = end
  }
  if (index > 0) found.words = words.slice(index)
  return found
}

const LOOKS_AT_WORDS =
  'echo printf cat ls cd cp mv rm mkdir touch ln chmod grep egrep fgrep rg ag sed awk head tail less man info help tldr ' +
  'which whereis type command hash alias history pgrep pkill find git gh test [ [[ for case apt apt-get brew pip pip3 ' +
  'file stat readlink realpath ldd strings dpkg rpm du wc diff sha256sum md5sum chown install tar scp rsync vi vim nano ' +
  'write-host write-output select-string get-command get-help findstr where'
const RUNS_NO_ARGUMENT = new Set(LOOKS_AT_WORDS.split(' '))
const CONTAINERS = new Set('docker docker-compose podman nerdctl kubectl lxc incus apptainer singularity'.split(' '))

/** Any program may be a wrapper, but for those known to take their arguments as text. */
export const mayWrap = (program: string): boolean => !RUNS_NO_ARGUMENT.has(program)

export const runsContainers = (program: string): boolean => CONTAINERS.has(program)
