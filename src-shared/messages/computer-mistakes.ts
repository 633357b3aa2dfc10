import { defineMessages } from './define'

export const computerMistakes = defineMessages(
  {
    name: 'must be a short name: up to 40 letters, digits, dots, - and _',
    way: 'is needed, unless there is a "command" that runs belfry relay',
    words: 'must be a list, such as ["wsl", "belfry", "relay"], when there is no host',
    taken: 'is already the name of another computer',
  },
  {
    name: '应为简短的名称：最多 40 个文字、数字、点、- 或 _',
    way: '必须填写，除非提供了运行 belfry relay 的 "command"',
    words: '没有主机时应为列表，例如 ["wsl", "belfry", "relay"]',
    taken: '已是另一台电脑的名称',
  },
)
