import { defineMessages } from './define'

/** Mistakes in feed-forward rules. */
export const ruleMessages = defineMessages(
  {
    badPattern: (cause: string) => `is not a regular expression: ${cause}`,
    backspace: String.raw`holds a backspace, which is what "\b" means in JSON. For a word boundary write "\\b"`,
    inSlashes: 'is written between slashes, which would be looked for too. Leave them out',
    looseBar: 'has a "|" with nothing beside it, which would except every command',
    badAction: (found: string, meant: string) => `"${found}" is not an action. Did you mean "${meant}"?`,
    matchesNothing: 'needs "programs", a "pattern" or a list of "tools"',
    notAProgram: (found: string) =>
      `"${found}" is not the name of a program. Write a plain name such as "armctl", or put a regular expression in "pattern"`,
    stopInProfile: 'is never run from a profile. Put this interlock in config.json',
    allowWithCheck: 'cannot be used with "allow". Put it on the rule that denies or asks',
    needsUnless: 'needs "unless", which names the check',
    notTheShell: 'names no tool that DSH has. The shell is "bash", and on Windows "pwsh"',
    meanwhile: (mistake: string, ids: string[]) =>
      `${mistake} (until that is mended, ${ids.length ? `these rules stay in force: ${ids.join(', ')}` : 'no rule is in force'})`,
    noSuchTools: (id: string, tools: string) =>
      `Interlock "${id}" names no tool that this DSH has (${tools}), so it applies to every tool. The shell is "bash", and on Windows "pwsh".`,
    slow: (id: string) => `A pattern took too long while rule "${id}" was tried, so the rule was applied. Simplify it.`,
  },
  {
    badPattern: (cause) => `不是有效的正则表达式：${cause}`,
    backspace: '含有退格符（JSON 中的 "\\b" 表示退格）。单词边界请写作 "\\\\b"',
    inSlashes: '写在了两个斜杠之间，斜杠也会参与匹配。请去掉它们',
    looseBar: '有一个“|”的一侧为空，这会放行所有命令',
    badAction: (found, meant) => `“${found}”不是有效的动作。是否想写“${meant}”？`,
    matchesNothing: '需要填写 "programs"、"pattern" 或 "tools"',
    notAProgram: (found) => `“${found}”不是程序名。请写 "armctl" 这样的名称，正则表达式请写在 "pattern" 中`,
    stopInProfile: '写在 profile 中不会被执行。请把这条联锁写进 config.json',
    allowWithCheck: '不能与 "allow" 同用，请写在拒绝或询问的规则上',
    needsUnless: '需要同时用 "unless" 指定检查',
    notTheShell: '没有列出 DSH 中存在的工具。命令行工具是 "bash"，在 Windows 上是 "pwsh"',
    meanwhile: (mistake, ids) =>
      `${mistake}（修正之前，${ids.length ? `以下规则继续生效：${ids.join('、')}` : '没有规则生效'}）`,
    noSuchTools: (id, tools) =>
      `联锁“${id}”列出的工具（${tools}）在此 DSH 中都不存在，因此它对所有工具生效。命令行工具是 "bash"，在 Windows 上是 "pwsh"。`,
    slow: (id) => `判断规则“${id}”时匹配耗时过长，已按命中处理。请简化表达式。`,
  },
)

/** Mistakes in how a check or a stop action reaches its device. */
export const connectionMessages = defineMessages(
  {
    needsHttpUrl: 'must be a URL that starts with http:// or https://',
    needsHttpMethod: 'must be an HTTP method, such as GET or POST',
    needsHttpProxy: 'must be a proxy, such as http://127.0.0.1:7890 or socks5://127.0.0.1:1080',
    needsOneTopic: 'must be one topic to publish to, without the wildcards + and #',
  },
  {
    needsHttpUrl: '必须是以 http:// 或 https:// 开头的 URL',
    needsHttpMethod: '必须是 HTTP 方法，例如 GET 或 POST',
    needsHttpProxy: '必须是代理地址，例如 http://127.0.0.1:7890 或 socks5://127.0.0.1:1080',
    needsOneTopic: '必须是一个用于发布的主题，不能含通配符 + 和 #',
  },
)
