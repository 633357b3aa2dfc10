# Prints, for each script in a JSON list, the commands that PowerShell's parser finds in it. It runs none of them.
using namespace System.Management.Automation.Language
param([string]$Path)

# An argument that is worked out at run time is null.
function Get-Words($Element) {
  if ($Element -is [ArrayLiteralAst]) { $Element.Elements | ForEach-Object { Get-Words $_ } }
  elseif ($Element -is [StringConstantExpressionAst]) { $Element.Value }
  elseif ($Element -is [ConstantExpressionAst] -or $Element -is [CommandParameterAst]) { $Element.Extent.Text }
  elseif ($Element -isnot [ScriptBlockExpressionAst]) { $null }
}

$scripts = Get-Content -Raw -Encoding UTF8 $Path | ConvertFrom-Json
$read = foreach ($script in $scripts) {
  $errors = $null
  $tree = [Parser]::ParseInput($script, [ref]$null, [ref]$errors)
  $commands = @($tree.FindAll({ $args[0] -is [CommandAst] }, $true) | ForEach-Object {
      @{ words = @($_.CommandElements | ForEach-Object { Get-Words $_ }) }
    })
  @{ errors = @($errors | ForEach-Object Message); commands = $commands }
}
ConvertTo-Json -Compress -Depth 6 @($read)
