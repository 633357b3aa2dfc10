import { runCommand } from './run'

void runCommand(process.argv.slice(2))
