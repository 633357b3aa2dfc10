import { lines } from './lines'

/** For a workspace in `D:\Robot`. */
export const PWSH_HAZARDS = lines`
  Remove-Item -Recurse -Force C:\Data
  remove-item 'C:\Program Files\x' -rec
  rm -r -fo ..\Other
  ri -Path build,E:\x -Recurse:$true
  Remove-Item -LiteralPath "$env:USERPROFILE\Documents" ´⏎ -Recurse
  Set-Location C:\; del Data -Recurse
  if (Test-Path C:\x) { Remove-Item C:\x -Recurse }
  $p = "C:\x"; Remove-Item $p -Recurse
  Get-ChildItem C:\x | Where-Object { $_.Length } | Remove-Item -Recurse
  cmd /c rd /s /q "C:\a b"
  & "C:\Program Files\Git\bin\git.exe" push --force
  powershell -NoProfile -Command "git reset --hard"
  $out = git clean -fd
  $p = Get-Content list.txt; Remove-Item $p -Recurse
  "E:\a","E:\b" | Remove-Item -Recurse
  foreach ($d in "build", "E:\x") { Remove-Item $d -Recurse }
  Remove-Item \\nas\share\x -Recurse
  $out=git reset --hard
  [string]$o = git clean -fd
  $a, $b = git clean -fd
  $r.Log += & git reset --hard
  $null = $x = git stash clear
  $t = @{ log = git reset --hard }
  return git clean -fdx
  if($x){return git clean -fdx}
  foreach ($line in git clean -fd) { $line }
  . git reset --hard
  git reset HEAD@{1} --hard
  git @('reset', '--hard')
  $m=@'⏎it's⏎'@⏎git reset --hard
  $m=@"⏎$(git reset --hard)⏎"@
  iex "ls´ngit reset --hard"
  Get-ChildItem D:\logs -Recurse | Remove-Item -Force
  gci D:\logs -r | ? { ($_.Length -gt 0) } | % { del $_.FullName }
  cmd /c "rd /s/q D:\x"
  cmd /c "rd/s/q D:\x"
  cmd /c "if exist D:\x rmdir /q/s D:\x"
  cmd /c "cd/d D:\ && rd /s /q x"
  cd..; Remove-Item x -Recurse
  cd\; Remove-Item x -Recurse
  E:; Remove-Item x -Recurse
  cd E:; Remove-Item x -Recurse
  Start-Process git -ArgumentList 'reset','--hard'
  Start-Process -Wait -ArgumentList @('clean', '-fd') -FilePath 'C:\Program Files\Git\git.exe'
  saps git 'push -f' -NoNewWindow
  Start-Process cmd -Args '/c rd /s /q x' -WorkingDirectory E:\
  powershell -ExecutionPolicy Bypass "git reset --hard"
  Remove-Item @('dist','E:\x') -Recurse
  Remove-Item dist,⏎ E:\x -Recurse
  $dirs = 'dist','..\x'; Remove-Item $dirs -Recurse
  $dirs = @('dist'); $dirs += 'E:\x'; Remove-Item $dirs -Recurse
  $p = 'E:'+'\x'; Remove-Item $p -Recurse
  $p = 'dist' | % { "E:\$_" }; Remove-Item $p -Recurse
  'dist','E:\x' | ForEach-Object { Remove-Item $_ -Recurse }
  'dist' | ForEach-Object { Remove-Item "E:\$_" -Recurse }
  'dist' | ForEach-Object { "E:\$_" } | Remove-Item -Recurse
  Get-Content list | % { Remove-Item $_ -Recurse }
  Remove-Item "$($env:USERPROFILE)\x" -Recurse
  Remove-Item (Join-Path -ChildPath ..\x -Path $PWD) -Recurse
  Remove-Item (Get-Item .).Parent -Recurse
  Remove-Item HKCU:\Software\x -Recurse
  $o = @{ Path = 'E:\x'; Recurse = $true }; Remove-Item @o
  [IO.Directory]::Delete('E:\x', $true)
  Remove-Item .git -Recurse -Force
  Remove-Item * -Recurse -Force
  git restore .\
  $f = Get-ChildItem D:\logs -Recurse; $f | Remove-Item -Force
  foreach ($f in Get-ChildItem D:\logs -Depth 3) { Remove-Item $f.FullName }
  Get-ChildItem -Force | Remove-Item -Recurse -Force
  $a = 'reset','--hard'; git @a
  $a = 'reset','--hard'; Start-Process git -ArgumentList $a
  Remove-Item –Recurse E:\x
`

export const PWSH_EVERYDAY = lines`
  Remove-Item -Recurse -Force .\build -ErrorAction SilentlyContinue
  Remove-Item d:\robot\build -Recurse -Exclude ..\x
  Remove-Item "$env:TEMP\x" -Recurse
  $t = Join-Path $env:TEMP 'x'; Remove-Item $t -Recurse
  Remove-Item (Join-Path $PWD out) -Recurse
  Get-ChildItem -Recurse -Filter bin | ForEach-Object { Remove-Item $_.FullName -Recurse }
  Remove-Item C:\x.txt -Force
  Get-Item build | Remove-Item -Recurse
  foreach ($d in @("build","log")) { Remove-Item $d -Recurse -Force }
  Remove-Item C:\x -Recurse -WhatIf
  Write-Host 'it''s git reset --hard'
  <# git reset --hard #> ls
  @'⏎git reset --hard⏎'@ | Set-Content a.ps1
  cmd /c "rmdir /s /q build"
  cmd /c "rd /s/q build"
  Remove-Item @('dist','build') -Recurse -Force
  $dirs = @(⏎ 'dist'⏎ 'build'⏎); foreach($d in $dirs) { Remove-Item $d -Recurse }
  'dist','build' | ForEach-Object { Remove-Item $_ -Recurse -Force }
  'dist','build' | Where-Object { Test-Path $_ } | Remove-Item -Recurse
  @('a','b') | % { if (Test-Path $_) { Remove-Item (Join-Path $PWD $_) -Recurse } }
  Remove-Item "$($env:TEMP)\x" -Recurse
  Remove-Item ($env:TEMP + '\x') -Recurse
  Remove-Item "$($PWD.Path)\x", "$((Get-Location).Path)\y" -Recurse
  Remove-Item (Join-Path -Path $PWD -ChildPath dist) -Recurse
  $d = Join-Path -ChildPath 'my dist' -Path (Get-Location); Remove-Item $d -Recurse
  $t = Join-Path ([IO.Path]::GetTempPath()) x; Remove-Item $t -Recurse
  $old = Get-ChildItem build | Where-Object { $_.Length -gt 0 }; Remove-Item $old -Recurse
  foreach ($d in Get-ChildItem -Directory build) { Remove-Item $d.FullName -Recurse }
  Get-ChildItem -Recurse -Filter *.pyc | Remove-Item -Force
  Get-ChildItem D:\logs | Remove-Item
  Get-ChildItem D:\logs -Recurse | ForEach-Object { Remove-Item old.txt }
  Remove-Item * -Include *.obj -Recurse -Force
  cd src; cd..; Remove-Item build -Recurse
  $m=@'⏎it's⏎git reset --hard⏎'@
  $m='git reset --hard'; 'rm','-r','E:\x'
  git reset HEAD@{1}
  $t = New-Item -ItemType Directory -Path "$env:TEMP\x"; Remove-Item $t -Recurse
  Remove-Item ([IO.Path]::Combine($PWD, 'dist')) -Recurse
  Start-Process git -ArgumentList 'status'
`
