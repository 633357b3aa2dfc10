import { expect, test } from 'vitest'
import { resultFingerprint } from './fingerprint'

const same = (a: string, b: string) => resultFingerprint([a]) === resultFingerprint([b])

test.each([
  ['2026/03/01 10:00:00,120 down', '2026/03/02 11:07:09,5 down'],
  ['at 9:59:58', 'at 10:00:01.5'],
  ['[WARN] [1700000000.25] [arm]', '[WARN] [1700000031.912] [arm]'],
  ['took 59.2s', 'took 1h 2m 3s'],
  ['(12 ms) 耗时 3 秒', '(7 ms) 耗时 41 毫秒'],
  ['<Arm at 0x7f00aa01>', '<Arm at 0x7f31bc20>'],
  ['# duration_ms 12.5', '# duration_ms 130.25'],
  ['full output: /tmp/a1.log', 'full output: /tmp/b22.log'],
  ['/tmp/ccAbCdEf.o: in function main', '/tmp/cc9xYz12.o: in function main'],
  ['/scratch/ccAbCdEf.s:12: Error', '/scratch/cc9xYz12.s:12: Error'],
  ['/var/folders/zz/k3_x/T/main-a1b2c3.o', '/var/folders/zz/k3_x/T/main-ffee00.o'],
  ['C:\\Users\\me\\AppData\\Local\\Temp\\x7Yq.obj', 'C:\\Users\\me\\AppData\\Local\\Temp\\pLm2.obj'],
  ['/work/tmpab_3kd9x/a.py', '/work/tmpzzqwerty/a.py'],
  ['/tmp/pytest-of-me/pytest-9/test_a0', '/tmp/pytest-of-me/pytest-10/test_a0'],
  ['process has died [pid 981, exit code 1]', 'process has died [pid 10422, exit code 1]'],
  ['{"pid": 7} PID=7 (node:7) /proc/7/fd', '{"pid": 81} PID=81 (node:81) /proc/81/fd'],
  ['==123==ERROR: arm[123]: down', '==4567==ERROR: arm[4567]: down'],
  ['line 1:  4312 Segmentation fault', 'line 1: 14312 Segmentation fault'],
  ['E0301 10:00:00.1234  77 a.cc:9] no', 'E0301 10:00:09.5 1078 a.cc:9] no'],
  ['_logs/2026-03-01T10_00_00_123Z-debug-0.log', '_logs/2026-03-01T10_04_59_007Z-debug-0.log'],
  ['.ros/log/2026-03-01-10-00-00-1234-pi-81', '.ros/log/2026-03-01-10-00-07-9-pi-1099'],
  ['in run_20260301_100000 and hs_err_pid12.log', 'in run_20260301_100109 and hs_err_pid345.log'],
  ['read tcp 127.0.0.1:53211->10.0.0.2:80', 'read tcp 127.0.0.1:41000->10.0.0.2:80'],
  ['request 0b6f3c1e-1111-4aaa-8bbb-0123456789ab', 'request ffe43c1e-2222-4ccc-9ddd-ba9876543210'],
  ['started background job bash-1', 'started background job bash-f03a'],
])('%j and %j are the same result', (a, b) => expect(same(a, b)).toBe(true))

test.each([
  ['3 failed', '2 failed'],
  ['12 samples', '13 samples'],
  ['k8s', 'k3s'],
  ['a.ts:10:12', 'a.ts:11:12'],
  ['error 0x1f', 'error 0x2f'],
  ['output: a', 'output: b'],
  ['/tmp/work/a.c:10: error', '/tmp/work/b.c:10: error'],
  ['/tmp/ccAbCdEf.s:12: Error', '/tmp/ccAbCdEf.s:13: Error'],
  ['out/frame_001.png', 'out/frame_002.png'],
  ['processed 12', 'processed 13'],
  ['joints[1]: 0', 'joints[2]: 0'],
  ['localhost:8080', 'localhost:8081'],
  ['HEAD is 3fa9c01', 'HEAD is 3fa9c02'],
])('%j and %j differ', (a, b) => expect(same(a, b)).toBe(false))
