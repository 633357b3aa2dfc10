/** Where a program takes a secret. If it is only a part of the value, `part` has two groups: what leads up to it, and itself. */
export type Place =
  /** `-p x`, `-px`, `--pass=x`, or a keyword, as in `password x`. With `joined`, `-p x` asks at a prompt instead. */
  | { in: 'option'; names: string[]; joined?: true; part?: RegExp }
  /** Counted from 0 past the subcommand, or from the end when negative. */
  | { in: 'argument'; index: number; part?: RegExp }
  | { in: 'input'; lines: 'first' | 'all'; part?: RegExp }

export interface Program {
  /** In lower case, with spaces between. */
  names: string
  /** Subcommands and options that must all be there. `a|b` is either. */
  when?: string
  places: Place[]
  /** Its other options that take a value, where that could be taken for an argument. */
  takes?: string
  /** Letters that may stand before an option's own, as `s` does in `-su`. */
  switches?: string
  /** From its first argument on, the words are another program's. */
  wraps?: true
}

/** As in `user:secret`. */
const after = (sign: string) => new RegExp(`^([^${sign}]*${sign})(.*)`, 's')
const option = (names: string, part?: RegExp): Place => ({ in: 'option', names: names.split(' '), part })
const joined = (name: string): Place => ({ in: 'option', names: [name], joined: true })
const argument = (index: number, part?: RegExp): Place => ({ in: 'argument', index, part })
const FIRST_LINE: Place = { in: 'input', lines: 'first' }
const ALL_LINES: Place = { in: 'input', lines: 'all' }

/** An option that says what it is, such as `--password` or `--token`, needs no row here. */
export const PROGRAMS: Program[] = [
  // Logins and accounts
  { names: 'sshpass', places: [option('-p'), FIRST_LINE], takes: '-d -f -P', switches: 've', wraps: true },
  { names: 'sudo', when: '-S|--stdin', places: [FIRST_LINE], takes: '-u -g -p -C -D --user --prompt', wraps: true },
  { names: 'su kinit', places: [FIRST_LINE] },
  { names: 'passwd smbpasswd vncpasswd cryptsetup', places: [ALL_LINES] },
  { names: 'chpasswd', places: [{ in: 'input', lines: 'all', part: after(':') }] },
  { names: 'useradd usermod', places: [option('-p')] },
  { names: 'htpasswd', when: '-b', places: [argument(-1)], takes: '-C' },
  { names: 'htpasswd', when: '-i', places: [FIRST_LINE] },
  { names: 'mosquitto_passwd', when: '-b', places: [argument(-1)], takes: '-H' },
  { names: 'plink pscp psftp putty', places: [option('-pw')] },
  { names: 'ssh-keygen', places: [option('-N -P')], switches: 'q' },
  { names: 'xfreerdp xfreerdp3 wlfreerdp', places: [joined('/p:')] },
  { names: 'rdesktop psexec psexec64', places: [option('-p')] },
  { names: 'x11vnc', places: [option('-storepasswd')] },
  { names: 'ipmitool', places: [option('-P')] },
  { names: 'ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami', places: [option('-w')], switches: 'x' },
  { names: 'ldappasswd slappasswd', places: [option('-w -s')], switches: 'x' },

  // Windows
  { names: 'net', when: 'use', places: [argument(-1)] },
  { names: 'net', when: 'user', places: [argument(1)] },
  { names: 'cmdkey', places: [joined('/pass:')] },
  { names: 'schtasks', places: [option('/p /P /rp /RP')] },
  { names: 'netsh', when: 'wlan', places: [joined('key=')] },
  { names: 'convertto-securestring', places: [argument(0), FIRST_LINE] },

  // Networks
  { names: 'nmcli', places: [option('password wifi-sec.psk 802-11-wireless-security.psk 802-1x.password')] },
  { names: 'wpa_passphrase', places: [argument(1), FIRST_LINE] },
  { names: 'wpa_cli', places: [option('psk password')] },
  { names: 'iwconfig', places: [option('key')] },
  { names: 'networksetup', when: '-setairportnetwork', places: [argument(2)] },
  { names: 'raspi-config', when: 'do_wifi_ssid_passphrase', places: [argument(1)] },
  { names: 'espota espota.py', places: [option('-a --auth')] },
  { names: 'pio platformio', places: [joined('--auth=')] },
  { names: 'snmpget snmpwalk snmpset snmpbulkwalk', places: [option('-c -A -X')] },
  {
    names: 'curl',
    places: [option('-u -U --user --proxy-user -E --cert', after(':')), option('--oauth2-bearer')],
    switches: 'sSkLfviIO',
  },
  { names: 'curl', places: [option('-b', /^()(.*=.*)/)] },
  { names: 'http https xh xhs', places: [option('-a --auth', after(':'))] },
  { names: 'http https xh xhs', when: 'bearer|--auth-type=bearer', places: [option('-a --auth')] },
  { names: 'ab', places: [option('-A -P', after(':'))] },
  { names: 'lftp open', places: [option('-u --user', after(','))] },
  { names: 'ncftp ncftpget ncftpput', places: [option('-p')] },
  { names: 'smbclient rpcclient smbget', places: [option('-U --user', after('%'))] },
  { names: 'mosquitto_pub mosquitto_sub mosquitto_rr mosquitto_ctrl mqttx', places: [option('-P')] },

  // Databases
  {
    names: 'mysql mysqldump mysqladmin mysqlimport mysqlshow mysqlcheck mysqlsh mysqlbinlog mycli',
    places: [joined('-p')],
  },
  { names: 'mariadb mariadb-dump mariadb-admin', places: [joined('-p')] },
  { names: 'mysqladmin mariadb-admin', places: [option('password')] },
  { names: 'mongo mongosh mongodump mongorestore mongoexport mongoimport cqlsh cypher-shell', places: [option('-p')] },
  { names: 'redis-cli valkey-cli redis-benchmark', places: [option('-a auth AUTH requirepass')] },
  { names: 'sqlcmd osql bcp', places: [option('-P')] },
  { names: 'sqlplus expdp impdp', places: [argument(0, /^([^/]*\/)([^@]*)/)] },
  { names: 'etcdctl', places: [option('--user', after(':'))] },
  { names: 'rabbitmqctl', when: 'add_user|change_password|authenticate_user', places: [argument(1)] },

  // Services
  { names: 'docker podman nerdctl buildah skopeo helm oras az oc', when: 'login', places: [option('-p'), ALL_LINES] },
  { names: 'docker podman', when: 'secret create', places: [ALL_LINES] },
  { names: 'kubectl oc', when: 'secret', places: [option('--from-literal', after('='))] },
  { names: 'gh glab', when: 'auth login', places: [FIRST_LINE] },
  { names: 'gh', when: 'secret set', places: [option('-b --body'), ALL_LINES] },
  { names: 'wrangler', when: 'secret put', places: [ALL_LINES] },
  { names: 'vault bao', when: 'login|unseal', places: [argument(-1), FIRST_LINE], takes: '-method -address -path' },
  { names: 'wandb swanlab', when: 'login', places: [argument(0), FIRST_LINE], takes: '--host' },
  { names: 'cargo', when: 'login', places: [argument(0), FIRST_LINE], takes: '--registry' },
  { names: 'grafana-cli grafana', when: 'reset-admin-password', places: [argument(0)] },
  { names: 'twine', places: [option('-p')] },
  { names: 'ngrok', when: 'add-authtoken|authtoken', places: [argument(-1)] },
  { names: 'mc', when: 'alias set', places: [argument(3)] },
  { names: 'aws', when: 'secretsmanager', places: [option('--secret-string')] },

  // Archives and keys
  { names: '7z 7za 7zz rar unrar', places: [joined('-p'), joined('-hp')] },
  { names: 'zip unzip', places: [option('-P')], switches: 'rqoe' },
  { names: 'openssl', places: [option('-k -K'), joined('pass:')] },
  { names: 'openssl', when: 'passwd', places: [argument(0), FIRST_LINE], takes: '-salt -in' },
  { names: 'gpg gpg2', when: '--passphrase-fd', places: [FIRST_LINE] },
  { names: 'security', when: 'add-generic-password|add-internet-password', places: [option('-w')] },
  { names: 'security', when: 'unlock-keychain|create-keychain', places: [option('-p')] },
]
