import { expect, test } from 'vitest'
import { editsFile } from './file-edits'

const edits = (command: string, tool = 'bash') => editsFile({ tool, args: { command }, folder: '/' })

test.each<[string, string?]>([
  ["sed -i 's/a/b/' x.c"],
  ["cd src && sudo sed -E -e 's/a|b;/c/' -i.bak x.c"],
  ["ssh robot sed --in-place 's/a/b/' x.c"],
  ["perl -0pi -e 's/a/b/' x.c"],
  ["grep -l a *.c | xargs sed -i 's/a/b/'"],
  ["find . -name '*.c' -exec sed -i 's/a/b/' {} +"],
  ["awk '{ print $1 }' x > y && mv y x"],
  ["cat > x.c <<'END'\nint a;\nEND"],
  ['echo a >> x.c'],
  ['echo a | sudo tee -a /etc/hosts'],
  ['patch -p1 < fix.diff'],
  ['git -C src apply fix.diff'],
  ['git checkout -- x.c'],
  ["python3 - <<'END'\nfrom pathlib import Path\nPath('x').write_text('a')\nEND"],
  [`python3.11 -c "open('x', 'w').write('a')"`],
  [`node -e "fs.writeFileSync('x', 'a')"`],
  ["(Get-Content x.c) -replace 'a', 'b' | Set-Content x.c", 'pwsh'],
  ["'a' | add-content x.c", 'pwsh'],
])('%j edits', (command, tool) => expect(edits(command, tool)).toBe(true))

test.each([
  "sed -n '1,20p' main-init.c",
  'grep -i "sed -i" x.c',
  'echo "a > b"',
  "awk '$1 > 3' x",
  'cat x >/dev/null 2>errors',
  'make > build.txt 2>&1',
  'make | tee build.txt',
  'make | tail > build.txt',
  'echo started >> run.log',
  'git apply --check fix.diff',
  'git stash list',
  'perl -Mstrict x.pl',
  `python3 -c "print(open('x').read())"`,
])('%j does not', (command) => expect(edits(command)).toBe(false))
