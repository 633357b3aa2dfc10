import { fitsSecret, isSecretName } from './names'
import { matchesOf, VALUE, valueSpan } from './spans'
import type { Span } from './spans'

/** Every pattern is linear: it starts at a word boundary or a fixed word, and its runs are bounded or never retried. */
interface Shape {
  /** Cheap, and present in the lower case of any text that has the shape. */
  hint: RegExp
  find(text: string): Span[]
}

/** The pattern's first group leads up to the secret, and its second is the secret. */
const shape = (hint: RegExp, pattern: RegExp): Shape => ({
  hint,
  find: (text) =>
    matchesOf(pattern, text).map(({ index, 1: lead = '', 2: secret = '' }) => ({
      start: index + lead.length,
      end: index + lead.length + secret.length,
    })),
})

/** The value, quoted or bare, that follows `lead`. */
function valueAfter(hint: RegExp, lead: string): Shape {
  const { find } = shape(hint, new RegExp(`(${lead})(${VALUE})`, 'g'))
  return { hint, find: (text) => find(text).map(({ start, end }) => valueSpan(text.slice(start, end), start)) }
}

const KEY_SHAPES = [
  String.raw`sk-[\w-]{16,}`,
  String.raw`[sr]k_(?:live|test)_\w{10,}`,
  String.raw`(?:gh[pousr]|github_pat)_\w{20,}`,
  String.raw`(?:glpat|pypi|xox[abeprs]|tskey)-[\w-]{16,}`,
  String.raw`(?:npm|hf|tk)_[A-Za-z\d]{28,}`,
  String.raw`hv[sb]\.[\w-]{20,}`,
  String.raw`(?:AKIA|ASIA|AKID|LTAI)[A-Za-z\d]{12,}`,
  String.raw`AIza[\w-]{30,}`,
  String.raw`eyJ[\w-]{16,}(?:\.[\w-]*){0,4}`,
]

const QUOTE = String.raw`\\?["']`
const field = (names: string) => String.raw`\b(?:${names})(?:${QUOTE})? ?[:=] ?`
const PAIR_NAME = String.raw`${field('[Nn]ame|[Kk]ey')}(?:${QUOTE})?(?<name>[\w.-]{2,80})(?:${QUOTE})?`
const PAIR_GAP = String.raw`,?\s{0,40}(?:${QUOTE})?`
const PAIRS = [
  String.raw`${PAIR_NAME}${PAIR_GAP}${field('[Vv]alue')}(?<value>${VALUE})`,
  String.raw`${field('[Vv]alue')}(?<value>"[^"\n]{0,200}"|'[^'\n]{0,200}')${PAIR_GAP}${PAIR_NAME}`,
].map((source) => new RegExp(source, 'dg'))

/** `{"name": "DB_PASSWORD", "value": "x"}`, in JSON, YAML or XML. */
function pairSpans(text: string): Span[] {
  return PAIRS.flatMap((pattern) => matchesOf(pattern, text)).flatMap(({ groups, indices }) => {
    const { name = '', value = '' } = groups ?? {}
    const span = valueSpan(value, indices?.groups?.value?.[0] ?? 0)
    return isSecretName(name) && fitsSecret(name, text.slice(span.start, span.end)) ? [span] : []
  })
}

/** Secrets that are known by their own form, or by the text around them. */
export const SHAPES: Shape[] = [
  shape(
    /private key/,
    /(-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----)([^]*?)(?:-----END [A-Z\d ]{0,50}-----|$)/g,
  ),
  // The end of a key whose beginning was cut off.
  shape(/private key/, /^()([\w+/=\s]+)(?=-----END [A-Z\d ]{0,30}PRIVATE KEY)/g),
  shape(/:\/\//, /(:\/\/[^\s/:@"']{0,200}:)(?!\d{1,5}\/)([^\s/"]{1,2000}|[^\s"@]{1,200})@/g),
  shape(/:\/\//, /(:\/\/)([\w-]{20,2000})(?::x-oauth-basic|:)?@/g),
  // A login without a scheme: `app:x@tcp(db:3306)/name`, `me:x@proxy:8080`.
  shape(
    /@(?:[a-z\d]{0,4}\(|\/|[\w.-]{1,80}:\d|\d{1,3}\.\d{1,3}\.\d{1,3}\.)/,
    /(?<![\w:/.@%-])([\w.-]{1,64}:)(?!\/\/)([^\s"']{1,200})@(?=(?:tcp[46]?|unix|)\(|\/\w|(?!sha\d)[\w.-]{1,80}:\d{2,5}(?![\w:])|\d{1,3}(?:\.\d{1,3}){3})/g,
  ),
  shape(/jdbc:oracle/, /(jdbc:oracle:\w{1,8}:\w{1,64}\/)([^\s@]{1,200})@/g),
  shape(
    /hooks|\/hook\/|api\.day\.app|ftqq/,
    /(hooks\.slack\.com\/\w{1,20}\/|\/api\/webhooks\/|\/bot\/v2\/hook\/|api\.day\.app\/|ftqq\.com\/)([\w/-]+)/g,
  ),
  shape(/:aa/, /(?<!\d)(\d{6,12}:)(AA[\w-]{20,})/g),
  shape(
    /[sr]k[-_]|gh[pousr]_|pat[-_]|pypi-|xox|tskey|npm_|hf_|tk_|hv[sb]\.|a[ks]ia|akid|ltai|aiza|eyj/,
    new RegExp(String.raw`(?<![\w-])()(${KEY_SHAPES.join('|')})`, 'g'),
  ),
  shape(
    /bearer/,
    /\b(bearer[ \t]{1,8})(?!-\w |(?:tokens?|auth|authentication|scheme|header|of)(?![\w.~+/=-]))([\w.~+/=-]+)/gi,
  ),
  shape(/basic /, /\b(Basic )(?=[A-Za-z]{0,40}(?:[\d=+]|[a-z][A-Z]))([A-Za-z\d+/]{8,}=*)/g),
  shape(
    /密码|口令|密钥|令牌/,
    /((?:密码|口令|密钥|令牌)(?:[是为]? ?[:：=]|[是为]|(?= ?[!-~]{4})) ?["'“]?)([!#-&(-~]+)/g,
  ),
  shape(/password>|secret>|token>|key>|keymaterial>/, /(<(?:password|secret|token|api_?key|keyMaterial)>)([^<]+)/gi),
  { hint: /value\\?["']? ?[:=]/, find: pairSpans },
  // A user's name and then the password, in code.
  valueAfter(
    /auth|login\(|pw_set\(|credential/,
    String.raw`(?:\bauth ?= ?\w{0,20}|Auth|\.login|_pw_set|Credential(?:\]::new)?)\(["'][^"']{0,100}["'], ?(?=["'])`,
  ),
  // The answer to a prompt, in a script for `expect`.
  shape(/assword/, /(assword[^]{0,60}?\bsend(?:line)?[ (](?:-- )?\\?["'])([^"'\\\n]{1,200})/g),
  // What code writes to the input of `sudo -S`.
  shape(
    /input ?=|communicate\(|stdin\.write/,
    /(\bsudo\W{1,6}-k?S\b[^]{0,300}?(?:input ?= ?|communicate\(|stdin\.write\()b?\\?["'])([^"'\\\n]{1,200})/g,
  ),
  // How model providers quote the key that they refused.
  valueAfter(/api key/, String.raw`\b(?:api|API|Api) [Kk]ey(?: provided)?: ?(?=["']|[\w-]{0,40}\d)`),
  valueAfter(
    /identified |password[ (]['"]/,
    String.raw`\b(?:(?:IDENTIFIED|identified)(?: (?:WITH|with) \w{1,40})? (?:BY|by) (?=\\?["'])|(?:PASSWORD[ (]|(?:with|encrypted|login) password )(?='))`,
  ),
  valueAfter(/set password /, String.raw`\b(?:SET PASSWORD|set password)(?: (?:FOR|for) \S{1,100})? ?= ?(?=\\?["'])`),
  // What `netsh wlan show profile key=clear` prints.
  shape(/key content|关键内容/, /((?:Key Content|关键内容) {0,40}: )([^\r\n]+)/g),
  valueAfter(/password is /, String.raw`\b[Pp]assword is (?=["']|[A-Za-z]{0,40}[\d_@#$!])`),
]
