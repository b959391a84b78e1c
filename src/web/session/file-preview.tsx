import { Button, CodeBlock, writeClipboard } from '@deepseek-ai/dsh-client-ui-primitives'
import { type ReactNode, useState } from 'react'
import type { Preview } from '../../dsh/web/protocol.ts'
import { call } from '../api.ts'
import type { Shell } from '../shell.ts'
import { createStore } from '../store.ts'
import { t } from '../text/translate.ts'
import { Dialog } from '../ui/dialog.tsx'
import { useLoaded } from '../ui/requests.ts'
import { FaultNote, Waiting } from '../ui/status.tsx'

/** Highlighting blocks the page, so long files go without. */
const MAX_HIGHLIGHTED_LENGTH = 30_000

interface Click {
  cwd: string
  path: string
}

const clicked = createStore<Click | undefined>(undefined)

/**
 * dsh hands a clicked path to the hub's own programs, and does not tell the hub which session it
 * came from. In a remote session that would open a hub file that merely has the same path.
 */
export function previewRemoteFiles({ sessions, workspaces }: Shell): () => void {
  const openOnHub = workspaces.openPath
  if (!openOnHub) return () => undefined
  workspaces.openPath = async (path) => {
    const { current = '', byId } = sessions.list.getSnapshot()
    const cwd = byId[current]?.cwd
    if (cwd && (await call('place', { cwd }))) clicked.set({ cwd, path })
    else await openOnHub.call(workspaces, path)
  }
  return () => {
    workspaces.openPath = openOnHub
  }
}

export function FilePreview(): ReactNode {
  const click = clicked.use()
  return click && <PreviewDialog click={click} />
}

function PreviewDialog({ click }: { click: Click }): ReactNode {
  const { value: preview, fault } = useLoaded((signal) => call('preview', click, signal), [click])
  const [copied, setCopied] = useState(false)
  const url = preview?.url
  const title = preview
    ? `${preview.machine}:${preview.path}`
    : (click.path.split(/[\\/]/).at(-1) ?? '')
  return (
    <Dialog title={title} size="large" onClose={() => clicked.set(undefined)}>
      <FaultNote fault={fault} />
      {!preview && !fault && <Waiting text={t('loading')} />}
      {preview && (
        <>
          <Content preview={preview} />
          <div className="fh-actions">
            {preview.truncated && <p className="fh-hint fh-grow">{t('file.truncated')}</p>}
            <Button
              variant="outline"
              onClick={() => void writeClipboard(preview.path).then(setCopied)}
            >
              {t(copied ? 'copied' : 'file.copyPath')}
            </Button>
            {url && (
              <Button variant="primary" onClick={() => download(url)}>
                {t('file.download')}
              </Button>
            )}
          </div>
        </>
      )}
    </Dialog>
  )
}

function download(href: string): void {
  Object.assign(document.createElement('a'), { href, download: '' }).click()
}

function Content({ preview: { kind, path, text, url } }: { preview: Preview }): ReactNode {
  const [isBroken, setBroken] = useState(false)
  if (kind === 'image') {
    if (isBroken) return <p className="fh-intro">{t('file.badImage')}</p>
    return <img className="fh-image" src={url} alt={path} onError={() => setBroken(true)} />
  }
  if (text === '') return <p className="fh-intro">{t(`file.blank.${kind}`)}</p>
  const lang = text.length > MAX_HIGHLIGHTED_LENGTH ? undefined : /\.(\w+)$/.exec(path)?.[1]
  return (
    <div className="fh-preview" tabIndex={0}>
      <CodeBlock code={text} lang={lang} copyLabel={t('copy')} copiedLabel={t('copied')} />
    </div>
  )
}
