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
linux:
  target: [AppImage, tar.gz]
  executableName: belfry-app
  extraFiles:
    - { from: resources/linux/belfry, to: belfry }
  category: Development
  syncDesktopName: true
