/** The page is in the tray app's popup or window, and not in a browser. */
export const IN_DESKTOP_WINDOW = navigator.userAgent.includes('Electron/')
