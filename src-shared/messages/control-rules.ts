import { defineMessages } from './define'

/** Mistakes in feed-forward rules. */
export const ruleMessages = defineMessages(
  {
    badPattern: (cause: string) => `is not a regular expression: ${cause}`,
    backspace: String.raw`holds a backspace, which is what "\b" means in JSON. For a word boundary write "\\b"`,
    inSlashes: 'is written between slashes, which would be looked for too. Leave them out',
    looseBar: 'has a "|" with nothing beside it, which would except every command',
    badAction: (found: string, meant: string) => `"${found}" is not an action. Did you mean "${meant}"?`,
    matchesNothing: 'needs a "pattern" or a list of "tools"',
    allowWithCheck: 'cannot be used with "allow". Put it on the rule that denies or asks',
    graceWithoutCheck: 'needs "unless", which names the check',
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
    matchesNothing: '需要填写 "pattern" 或 "tools"',
    allowWithCheck: '不能与 "allow" 同用，请写在拒绝或询问的规则上',
    graceWithoutCheck: '需要同时用 "unless" 指定检查',
    notTheShell: '没有列出 DSH 中存在的工具。命令行工具是 "bash"，在 Windows 上是 "pwsh"',
    meanwhile: (mistake, ids) =>
      `${mistake}（修正之前，${ids.length ? `以下规则继续生效：${ids.join('、')}` : '没有规则生效'}）`,
    noSuchTools: (id, tools) =>
      `联锁“${id}”列出的工具（${tools}）在此 DSH 中都不存在，因此它对所有工具生效。命令行工具是 "bash"，在 Windows 上是 "pwsh"。`,
    slow: (id) => `判断规则“${id}”时匹配耗时过长，已按命中处理。请简化表达式。`,
  },
)
