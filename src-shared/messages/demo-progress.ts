import { defineMessages } from './define'

export const demoProgressMessages = defineMessages(
  {
    tuning: {
      todos: [
        'Record a baseline drive',
        'Correct the ticks per revolution',
        'Filter out wheel slip',
        'Run the integration tests',
        'Write up the new drift figures',
      ],
      commits: ['Correct the encoder’s ticks per revolution', 'Reject samples while a wheel slips'],
      message: 'Drift is down from 0.41 m to 0.18 m over 20 m. Now running the integration tests on the rover.',
      recording: 'Record a test drive',
    },
    release: ['Update the changelog', 'Bump the version', 'Push the release branch', 'Tag the release'],
    earlier: ['Reproduce the problem', 'Make the change', 'Check it on the real system'],
    closing: {
      finished:
        'The change is in and committed.\n\n- All **48 tests** pass.\n- `test/test_drift.py` covers the new case.',
      asked:
        'The change works locally, but it alters a public default.\n\nShould I keep the old default for one more release?',
      gaveUp:
        'The fix is written, but I could not try it: the rover’s battery is at **12%**, so the drive was refused.\n\nCharge it, and I will run `drive_square` again.',
    },
  },
  {
    tuning: {
      todos: ['录制一段基准行驶', '修正每圈脉冲数', '滤除车轮打滑', '运行集成测试', '整理新的漂移数据'],
      commits: ['修正编码器的每圈脉冲数', '车轮打滑时丢弃采样'],
      message: '行驶 20 米的漂移已从 0.41 米降到 0.18 米。现在在小车上运行集成测试。',
      recording: '录制一段测试行驶',
    },
    release: ['更新变更日志', '提升版本号', '推送发布分支', '打发布标签'],
    earlier: ['复现问题', '完成修改', '在真实系统上验证'],
    closing: {
      finished: '修改已完成并提交。\n\n- **48 项测试**全部通过。\n- `test/test_drift.py` 覆盖了新的情形。',
      asked: '修改在本地可用，但会改变一个公开的默认值。\n\n要把旧的默认值再保留一个版本吗？',
      gaveUp: '修复已写好，但无法试车：小车电量只有 **12%**，行驶命令被拒绝了。\n\n充电后我会再运行 `drive_square`。',
    },
  },
)
