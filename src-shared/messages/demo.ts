import { defineMessages } from './define'

export const demoMessages = defineMessages(
  {
    banner:
      'This is a demo: every agent, device and reading in it is simulated. Ctrl+C ends it and removes its folder.',
    titles: {
      flashing: 'Flash the motor controller',
      backfill: 'Summarise last year’s drive logs',
      tuning: 'Tune the wheel odometry on the rover',
      subagent: 'Find where encoder ticks are converted',
      release: 'Prepare the telemetry service’s release',
      retention: 'Plan the clean-up of old readings',
      earlier: [
        'Fix the flaky lidar driver test',
        'Add docking to the navigation stack',
        'Speed up the map tile cache',
        'Move the telemetry API to cursor paging',
        'Write the calibration guide',
      ],
    },
    requests: {
      reason: 'The release branch was rebased, so its history on the server must be replaced.',
      question: 'How long should raw readings be kept?',
      options: [
        { label: '30 days', description: 'About 40 GB. Older ones are kept as hourly means.' },
        { label: 'One year', description: 'About 480 GB, which needs a second disk.' },
      ],
    },
    unreachable: 'timed out after 2 s',
  },
  {
    banner: '这是演示：其中的智能体、设备和读数都是模拟的。按 Ctrl+C 结束并删除其文件夹。',
    titles: {
      flashing: '烧录电机控制器',
      backfill: '汇总去年的行驶日志',
      tuning: '调校小车的轮式里程计',
      subagent: '查找编码器脉冲的换算位置',
      release: '准备发布遥测服务',
      retention: '规划旧读数的清理',
      earlier: [
        '修复激光雷达驱动的不稳定测试',
        '为导航栈加入自动回充',
        '加快地图瓦片缓存',
        '将遥测 API 改为游标分页',
        '编写标定指南',
      ],
    },
    requests: {
      reason: 'release 分支已变基，需要替换服务器上的历史。',
      question: '原始读数应保留多久？',
      options: [
        { label: '30 天', description: '约 40 GB，更早的只保留每小时均值。' },
        { label: '一年', description: '约 480 GB，需要第二块磁盘。' },
      ],
    },
    unreachable: '2 秒后超时',
  },
)
