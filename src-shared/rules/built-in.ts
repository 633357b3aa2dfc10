import { findHazards, hasRiskyWord } from './irreversible'
import type { Hazard } from './irreversible'
import type { Machine } from './machine'
import { allowsFor, covers } from './match'
import { pieceOf } from './pieces'
import type { Rule } from './rule'
import { inTime } from './search'
import type { Subject } from './subject'

/** The first hazard in a call that no `allow` rule covers, or the rule that covers the first when all are. */
export function matchBuiltIn(subject: Subject, rules: Rule[], machine: Machine): { hazard?: Hazard; allowedBy?: Rule } {
  const { shell, call } = subject
  if (!shell || !hasRiskyWord(shell.command)) return {}
  const hazards = findHazards(subject.invocations, { ...machine, workspace: call.folder }, shell.workdir)
  const allows = hazards.length > 0 ? allowsFor(rules, subject) : []
  if (allows.length === 0) return { hazard: hazards[0] }

  const pieces = hazards.map(({ invocation }) => invocation && pieceOf(invocation))
  const lifters = inTime(
    (search) => pieces.map((piece) => piece && allows.find((allow) => covers(allow, piece, search))),
    machine.timeLimit,
  )
  const hazard = hazards.find((_hazard, index) => !lifters?.[index])
  return hazard ? { hazard } : { allowedBy: lifters?.[0] }
}
