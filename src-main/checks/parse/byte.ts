/** ROS prints a byte, such as a diagnostic's level, as the character of that code. White space stays text. */
export const byteOr = (value: unknown): unknown =>
  typeof value === 'string' && value.length === 1 && value < ' ' && !'\t\n\r'.includes(value)
    ? value.charCodeAt(0)
    : value
