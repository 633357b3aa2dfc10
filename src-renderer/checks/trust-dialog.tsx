import { useState } from 'react'
import type { WorkspaceCheck, WorkspaceView } from '#shared/api/checks'
import { differsOnlyInData, hasUntrusted } from '#shared/checks/trust'
import { checksPageMessages } from '#shared/messages/checks-page'
import { kitMessages } from '#shared/messages/dashboard-kit'
import { cautionTitle, trustMessages } from '#shared/messages/trust'
import { useProjectName } from '../activity/project-name'
import { useAction } from '../store/action'
import { useMessages } from '../store/language'
import { Button } from '../ui/button'
import { Dialog } from '../ui/dialog'
import { Notice } from '../ui/feedback'
import { Badge } from '../ui/status'
import { definitionLines, reveal } from './definition-lines'
import { TrustFile } from './trust-file'

const MAX_OPEN_FILES = 10
const TRUST_TONES = { trusted: 'ok', new: 'waiting', changed: 'warning', deleted: 'warning' } as const

export const waitingIn = ({ checks }: WorkspaceView): WorkspaceCheck[] =>
  checks.filter((check) => check.trust !== 'trusted')

const markedIn = ({ files }: WorkspaceView) => files.filter(({ state }) => state === 'data').map(({ path }) => path)

function Definition({ check }: { check: WorkspaceCheck }) {
  const [m, words] = [useMessages(checksPageMessages), useMessages(trustMessages)]
  return (
    <li className="stack">
      <h3 className="row wrap">
        {reveal(check.id)} <Badge tone={TRUST_TONES[check.trust]}>{m.trust[check.trust]}</Badge>
      </h3>
      <div className="definition mono">
        {definitionLines(check.definition, check.trustedDefinition).map(({ change, name, value }, index) => (
          <p key={index} data-change={change} data-tone={change && (change === 'added' ? 'ok' : 'critical')}>
            {change && <span className="sr-only">{change === 'added' ? m.addedLine : m.removedLine}</span>}
            <span>{name}</span>
            <span>{value}</span>
          </p>
        ))}
      </div>
      {check.files.length > 0 && (
        <p className="row-wrap small">
          <span className="muted">{m.namedFiles}</span>
          {check.files.map(({ path, changed }) => (
            <span key={path} className="wrap">
              <code>{reveal(path)}</code> {changed && <Badge tone="warning">{m.fileChanged}</Badge>}
            </span>
          ))}
        </p>
      )}
      {check.live && (
        <Notice tone="warning" title={words[cautionTitle(check.live)]}>
          {check.live.map(({ why, name }) => (
            <p key={why + name}>{words.live[why](reveal(name))}</p>
          ))}
        </Notice>
      )}
    </li>
  )
}

/** It keeps showing what it opened with, so that nothing can be swapped in just before the click. */
export function TrustDialog({ workspace, onClose }: { workspace: WorkspaceView; onClose(): void }) {
  const projectName = useProjectName()
  const [m, kit] = [useMessages(checksPageMessages), useMessages(kitMessages)]
  const [shown, setShown] = useState(workspace)
  const words = useMessages(trustMessages)
  const [marked, setMarked] = useState(markedIn(workspace))
  const trust = useAction('checks.trust')
  const waiting = waitingIn(shown)
  const { folder, files } = shown
  const data = files.filter(({ path, isProgram }) => !isProgram && marked.includes(path)).map(({ path }) => path)
  const isOutdated = !differsOnlyInData(shown, workspace, data)
  const hasAnswer = hasUntrusted(shown) || String(data) !== String(markedIn(shown))
  const approve = async () => (await trust.run({ folder, digest: shown.codeDigest, files, data })) && onClose()

  const footer = (
    <>
      {isOutdated && (
        <p className="row grow toned" data-tone="warning" role="alert">
          {m.outdated}
          <Button onClick={() => setShown(workspace)}>{m.showCurrent}</Button>
        </p>
      )}
      <Button onClick={onClose}>{hasAnswer ? kit.cancel : kit.close}</Button>
      {hasAnswer && (
        <Button variant="primary" disabled={isOutdated} pending={trust.pending} onClick={approve}>
          {waiting.length > 0 ? m.trustAction(waiting.filter((check) => check.trust !== 'deleted').length) : kit.save}
        </Button>
      )}
    </>
  )
  return (
    <Dialog size="large" title={m.trustTitle(reveal(projectName(shown.folder)))} onClose={onClose} footer={footer}>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- The keyboard must be able to scroll the list. */}
      <p className="muted mono wrap check-panel" tabIndex={0}>
        {reveal(shown.file)}
      </p>
      <Notice tone="waiting" title={m.trustWarningTitle}>
        {m.trustWarning}
      </Notice>
      <ul className="definitions">
        {[...waiting, ...shown.checks.filter((check) => check.trust === 'trusted')].map((check) => (
          <Definition key={check.id} check={check} />
        ))}
      </ul>
      {files.length > 0 && (
        <section className="trust-files">
          <h3>{words.files}</h3>
          <ul>
            {files.map((file, index) => (
              <TrustFile
                key={`${file.path} ${file.fingerprint}`}
                folder={folder}
                file={file}
                startsOpen={file.state !== 'trusted' && index < MAX_OPEN_FILES}
                isData={data.includes(file.path)}
                onData={(isData) =>
                  setMarked(isData ? [...data, file.path] : data.filter((path) => path !== file.path))
                }
              />
            ))}
          </ul>
        </section>
      )}
    </Dialog>
  )
}
