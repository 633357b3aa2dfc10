import { defineMessages } from './define'

export const demoMessages = defineMessages(
  {
    banner:
      'This is a demo: every agent, device and reading in it is simulated. Ctrl+C ends it and removes its folder.',
    titles: {
      tuning: 'Tune the wheel odometry on the rover',
      subagent: 'Find where encoder ticks are converted',
      release: 'Prepare the telemetry service’s release',
      earlier: [
        'Fix the flaky lidar driver test',
        'Add docking to the navigation stack',
        'Speed up the map tile cache',
        'Move the telemetry API to cursor paging',
        'Write the calibration guide',
      ],
    },
    unreachable: 'timed out after 2 s',
  },
  {
    banner: '这是演示：其中的智能体、设备和读数都是模拟的。按 Ctrl+C 结束并删除其文件夹。',
    titles: {
      tuning: '调校小车的轮式里程计',
      subagent: '查找编码器脉冲的换算位置',
      release: '准备发布遥测服务',
      earlier: [
        '修复激光雷达驱动的不稳定测试',
        '为导航栈加入自动回充',
        '加快地图瓦片缓存',
        '将遥测 API 改为游标分页',
        '编写标定指南',
      ],
    },
    unreachable: '2 秒后超时',
  },
)
