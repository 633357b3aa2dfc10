/** Cheap, and true of every name in lower case that may mean a secret. */
export const NAME_HINT =
  /pass|pw|pswd|access.?code|ha-access|secret|token|key|credential|auth|cookie|psk|\botp\b|密码|口令|密钥|令牌/

const OWNER = '_|ssh|store|key|db|sql|pg|root|admin|user|sudo|wifi|mqtt|smtp|ftp|vnc|bind|require|master|ota'
const SECRET_WORD = new RegExp(
  [
    String.raw`(?:pass(?:word|wd|_?phrase|code)s?|pswd|access_?code|x_ha_access|secrets?|token|credentials?|authorization|cookie)\d*(?:_|$)`,
    String.raw`(?:api|access|private|secret|signing|encryption|license|master|account|app|auth|device|local|network|send|subscription|shared|stream|wifi|wpa|wep)_?keys?\d*(?:_|$)`,
    String.raw`(?:^|_)psk(?:_|$)|^otp$|^auths$|(?:${OWNER})(?:pass|pwd?)\d*$|(?:_|master)auth$|^pwd?\d*$`,
    '密码|口令|密钥|令牌',
  ].join('|'),
)
const VARIABLE_NAME = /^[A-Z\d_]+(?:_KEY|(?<!BY|COM|ASK|LOW|HIGH|BAND|MULTI|X)PASS)$/
/** Names that are about a secret without holding one: `password_file`, `token_count`, `has_password`. */
const ABOUT_A_SECRET =
  /_(?:file|path|dir|name|id|ids|url|uri|endpoint|type|count|total|sum|limit|budget|usage|used|remaining|cost|price|len|length|size|rate|ratio|percent|speed|latency|throughput|ttl|age|at|in|ms|seconds|minutes|hours|days|time|timeout|expiry|expired|expires|valid|set|required|enabled|env|stdin|helper|authentication|policy|status|state|mode|method|errors|failures|attempts|accuracy|loss)$|^(?:max|min|num|no|has|is|use|ask|avg|mean)_/
/** The other meanings of the words: a model's tokens, a pass over data, the key of a table. */
const OTHER_MEANING =
  /(?:^|_)(?:(?:first|last|per|inter|[be]os|pad|unk|sep|cls|mask|stop|prompt|completion|input|output|total)_token|(?:tests?|checks?|first|second|single|multi|forward|backward|render|low|high|band)_pass$|(?:public|primary|foreign|sort|partition|cache|hot)_key$)|^(?:首|每)个?令牌|令牌数/

const wordsOf = (name: string): string =>
  name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/[-. ]/g, '_')
    .toLowerCase()
    .replace(/^_+/, '')

/** Whether this is a name for a secret. `holdsSecret` also weighs the value. */
export function isSecretName(name: string): boolean {
  if (name === 'PWD' || !NAME_HINT.test(name.toLowerCase())) return false
  const words = wordsOf(name)
  const isNamed = SECRET_WORD.test(words) || VARIABLE_NAME.test(name)
  return isNamed && !ABOUT_A_SECRET.test(words) && !OTHER_MEANING.test(words)
}

/** Says how a secret is doing, or that there is none. */
const STATE =
  /^(?:true|false|yes|no|null|none|undefined|ok|pass(?:ed)?|fail(?:ed)?|(?:in)?valid|expired|missing|required|(?:en|dis)abled|n\/a|)$/i
const FIGURE = /^[-+]?(?:\d+(?:\.\d+)?(?:e[-+]\d+)?(?: ?(?:[mµ]?s|%))?|\d{1,5}\/\d{1,5}|NaN|Infinity)$/
const FOLDER = /^(?:~?\/|[A-Za-z]:[\\/])[\p{L}\p{N}_ ./\\-]*$/u
const KEY_FILE = /^(?:~|\.{1,2}|\$\w+)\/|^\/(?:home|root|etc|run|Users)\/|^[A-Za-z]:\\/

/** Passwords may be short numbers. Under the other names a short number is a count or a measurement. */
function isSecretFigure(name: string, figure: string): boolean {
  const words = wordsOf(name)
  if (/(?:pass(?:word|wd|_?phrase|code)\d*|pswd|access_?code|密码|口令)$/.test(words)) return true
  if (!/^\d+$/.test(figure)) return false
  if (/^(?:[A-Z\d_]+(?:PASS|TOKEN|SECRET|KEY)|[A-Z\d_]*PWD?)$/.test(name)) return true
  return figure.length >= (/(?:pass|pwd?|psk|pin|secret)$/.test(words) ? 4 : 6)
}

/** Whether a value is a secret, given that its name says so. */
export function fitsSecret(name: string, value: string): boolean {
  if (STATE.test(value)) return false
  if (FIGURE.test(value)) return isSecretFigure(name, value)
  return !(/^pwd$/i.test(name) ? FOLDER.test(value) : /key$/i.test(name) && KEY_FILE.test(value))
}

/** These mean a secret only among the settings of a login. */
const LOGIN_FIELD = /^(?:pass|key|pin|auth|pwd)$/i
const LOGIN_CONTEXT =
  /(?:^|_)(?:wi_?fi|wlan\d*|wireless|wpa|hotspot|ap|ssid|sim|api|auth|login|account|user(?:name)?|db|database|mqtt|smtp|ftp|ssh|tls|ssl|proxy|license)$/

/**
 * Whether a field of structured data holds a secret. `around` gives the names of its parent and its neighbours, which
 * tell `wifi.pass` from `tests.pass`.
 */
export function holdsSecret(name: string, value: unknown, around: () => readonly string[] = () => []): boolean {
  if (value == null || typeof value === 'boolean') return false
  if (isSecretName(name)) return typeof value === 'object' || fitsSecret(name, String(value))
  if (typeof value === 'object' || !LOGIN_FIELD.test(name) || !fitsSecret(name, String(value))) return false
  if (/^(?:pass|pwd)$/i.test(name) && !FIGURE.test(String(value))) return true
  // `auth` is as often the name of a method.
  if (/^auth$/i.test(name) && !/[\d:=]/.test(String(value).replace(/^(?:wpa|oauth)\d.{0,12}/i, ''))) return false
  return around().some((other) => LOGIN_CONTEXT.test(wordsOf(other)))
}
