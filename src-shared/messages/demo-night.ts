import { defineMessages } from './define'

/** The sessions of the demo's night. */
export const demoNightMessages = defineMessages(
  {
    docking: {
      title: 'Make docking work from any heading',
      todos: ['Find the dock in the lidar scan', 'Plan the last half metre', 'Dock twenty times on the rover'],
      commits: ['Find the dock by its reflective strip', 'Approach the dock along its centre line'],
      closing:
        'Docking now works from any heading: **20 of 20** runs made contact, the worst 6 mm off centre.\n\nThe battery ran low after run 8, so I waited for it to charge and went on.',
    },
    migration: {
      title: 'Move old readings to the new schema',
      todos: ['Write the migration', 'Try it on a copy', 'Run it on staging', 'Drop the old table'],
      commits: ['Migrate readings in batches of 10,000'],
      closing:
        'Staging is migrated: 41 million rows, and the counts match.\n\n312 rows have no sensor id. Should I drop them, or keep them under `unknown`?',
    },
  },
  {
    docking: {
      title: '让小车从任意朝向都能回充',
      todos: ['在激光扫描中找到充电座', '规划最后半米的路径', '在小车上回充二十次'],
      commits: ['通过反光条识别充电座', '沿中线接近充电座'],
      closing:
        '现在从任意朝向都能回充：**20 次全部成功**，最大偏差 6 毫米。\n\n第 8 次后电量不足，我等它充好电后继续完成。',
    },
    migration: {
      title: '把旧读数迁移到新表结构',
      todos: ['编写迁移脚本', '在副本上试跑', '在预发布环境执行', '删除旧表'],
      commits: ['以每批一万行迁移读数'],
      closing:
        '预发布环境已迁移：共 4100 万行，数量一致。\n\n有 312 行没有传感器 id。要删除它们，还是归到 `unknown` 下？',
    },
  },
)
