appId: dev.belfry.app
productName: Belfry
copyright: MIT licence
icon: resources/icons/app-1024.png
directories:
  output: dist
files:
  - out/**
  - resources/**
  - '!resources/icons/app-1024.png'
  - '!**/node_modules/{cpu-features,nan,buildcheck,node-addon-api}/**'
  - '!**/node_modules/@photostructure/sqlite/{src,scripts}/**'
# SQLite comes prebuilt for every target, over Node-API.
npmRebuild: false
publish: null

# The app runs outside the agent's sandbox, so its binary must not be usable as a general Node or be debugged.
electronFuses:
  runAsNode: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  resetAdHocDarwinSignature: true

win:
  target: nsis
mac:
  target: dmg
  category: public.app-category.developer-tools
  extendInfo:
    # No Dock icon until a window is open.
    LSUIElement: true
    # Only this style of notification has buttons.
    NSUserNotificationAlertStyle: alert
    # Without it, macOS 15 blocks the local network and never asks.
    NSLocalNetworkUsageDescription: >-
      Belfry checks the robots and servers that you list on your local network.
      Belfry 需要访问本地网络，以检查你列出的机器人和服务器。
linux:
  target: [AppImage, tar.gz]
  executableName: belfry-app
  extraFiles:
    - { from: resources/linux/belfry, to: belfry }
  category: Development
  syncDesktopName: true
