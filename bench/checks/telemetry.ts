const upTo = (limit: number, decimals: number) => Number((Math.random() * limit).toFixed(decimals))

/** A device's report in which every number is new each time, which compresses worse than a real one. */
export const telemetry = (): string =>
  JSON.stringify({
    battery: { percent: upTo(100, 0), volts: upTo(26, 2), charging: false },
    temperatureC: upTo(90, 1),
    mode: 'idle',
  })
