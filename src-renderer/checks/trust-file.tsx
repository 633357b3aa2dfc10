import { ChevronDown, ChevronRight } from 'lucide-react'
import { useState } from 'react'
import type { FileLines, WorkspaceFile } from '#shared/api/checks'
import { checksPageMessages } from '#shared/messages/checks-page'
import { trustMessages } from '#shared/messages/trust'
import { useMessages } from '../store/language'
import { useQuery } from '../store/query'
import { Loaded } from '../ui/feedback'
import { Checkbox, Segmented } from '../ui/form'
import { Badge } from '../ui/status'
import { reveal } from './definition-lines'

const TONES = { trusted: 'ok', new: 'waiting', changed: 'warning', deleted: 'warning', data: undefined } as const

function Lines({ lines, omitted }: FileLines) {
  const [m, page] = [useMessages(trustMessages), useMessages(checksPageMessages)]
  return (
    <>
      <div className="file-lines mono">
        {lines.map(({ text, number, change }, index) => (
          <p
            key={index}
            data-change={change}
            data-tone={change && (change === 'added' ? 'ok' : 'critical')}
            data-gap={lines[index - 1]?.isLastOfPart}
          >
            {change && <span className="sr-only">{change === 'added' ? page.addedLine : page.removedLine}</span>}
            <span aria-hidden>{number}</span>
            <span>{text.split('\t').map(reveal).join('\t')}</span>
          </p>
        ))}
      </div>
      {omitted > 0 && (
        <p className="file-note toned" data-tone="warning">
          {m.omitted(omitted)}
        </p>
      )}
    </>
  )
}

function Content({ folder, file: { path, fingerprint, trustedFingerprint } }: { folder: string; file: WorkspaceFile }) {
  const m = useMessages(trustMessages)
  const [view, setView] = useState<'changes' | 'whole'>('changes')
  const query = useQuery('checks.previewFile', { folder, path, fingerprint, trustedFingerprint }, { paused: true })
  const options = (['changes', 'whole'] as const).map((value) => ({ value, label: m[value] }))
  return (
    <Loaded query={query}>
      {(preview) =>
        preview.kind === 'text' ? (
          <>
            {preview.changes && (
              <div className="file-note">
                <Segmented label={m.view} value={view} options={options} onChange={setView} />
              </div>
            )}
            <Lines {...(preview[view] ?? preview.whole)} />
          </>
        ) : (
          <p className="file-note muted">{preview.kind === 'binary' ? m.binary(preview.bytes) : m[preview.kind]}</p>
        )
      }
    </Loaded>
  )
}

interface TrustFileProps {
  folder: string
  file: WorkspaceFile
  isData: boolean
  onData(isData: boolean): void
  startsOpen: boolean
}

/** One file in the trust dialog: what is in it, and whether it is data. */
export function TrustFile({ folder, file, isData, onData, startsOpen }: TrustFileProps) {
  const m = useMessages(trustMessages)
  const [wantsOpen, setOpen] = useState(startsOpen)
  const hasContent = !isData && file.state !== 'data' && file.state !== 'deleted'
  const isOpen = wantsOpen && hasContent
  const Chevron = isOpen ? ChevronDown : ChevronRight
  const state = isData ? 'data' : file.state
  return (
    <li className="trust-file">
      <div className="row-wrap">
        <button
          type="button"
          className="row grow"
          aria-expanded={isOpen}
          disabled={!hasContent}
          onClick={() => setOpen(!isOpen)}
        >
          <Chevron className="muted" aria-hidden />
          <span className="mono wrap">{reveal(file.path)}</span>
          <Badge tone={TONES[state]}>{m.states[state]}</Badge>
        </button>
        {file.isProgram ? (
          <span className="muted small">{m.program}</span>
        ) : (
          <Checkbox value={isData} onChange={onData}>
            {m.asData}
          </Checkbox>
        )}
      </div>
      {state === 'data' && <p className="file-note muted">{isData ? m.asDataHint : m.asksAgain}</p>}
      {isOpen && <Content folder={folder} file={file} />}
    </li>
  )
}
