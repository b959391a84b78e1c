import { Button, Pill } from '@deepseek-ai/dsh-client-ui-primitives'
import { type KeyboardEvent, type ReactNode, useId, useMemo, useState } from 'react'
import type { DirectoryFlowProps } from '../shell.ts'
import { t } from '../text/translate.ts'
import { Checkbox, Field, submits } from '../ui/fields.tsx'
import { ChevronUpIcon, PlusIcon } from '../ui/icons.ts'
import { useAction, useLoaded } from '../ui/requests.ts'
import { FaultNote, Waiting } from '../ui/status.tsx'
import { FolderList } from './folder-list.tsx'
import { NewFolder } from './new-folder.tsx'
import type { FolderSource } from './sources.ts'
import { above, completed, inside, matching, splitTyped } from './typed-path.ts'

interface Props {
  source: FolderSource
  flow: DirectoryFlowProps
  recent?: readonly string[]
  /** Runs before a failed listing is tried again. */
  beforeRetry?: () => Promise<unknown>
  /** What a listing waits for, if it is not just slow. */
  holdUp?: ReactNode
}

/** A path box above the folders that it could go on with. Each folder is asked for once. */
export function FolderBrowser(props: Props): ReactNode {
  const { source, flow, recent = [], beforeRetry, holdUp } = props
  const [typed, setTyped] = useState('~/')
  const [active, setActive] = useState(-1)
  const [showHidden, setShowHidden] = useState(false)
  const [creating, setCreating] = useState(false)
  const [tries, setTries] = useState(0)
  const action = useAction()
  const boxId = useId()
  const listId = useId()
  const { folder, prefix } = splitTyped(typed.trimStart())
  const { value: listing, fault } = useLoaded(
    (signal) => source.list(folder, signal),
    [source, folder, tries],
  )
  const names = useMemo(
    () => matching(listing?.folders ?? [], prefix, showHidden),
    [listing, prefix, showHidden],
  )
  const parent = listing && above(listing.path)

  const type = (text: string): void => {
    setTyped(text)
    setActive(-1)
    action.cancel()
    document.getElementById(boxId)?.focus()
  }
  const enter = (name: string): void => type(inside(folder + name))
  const open = (): void => {
    // Spaces around a pasted path are slips, unless a folder really has that name.
    const name = names[active] ?? (names.includes(prefix) ? prefix : prefix.trimEnd())
    action.run(async (signal) => flow.onPicked(await source.choose(folder + name, signal)))
  }
  const retry = (): void =>
    action.run(async () => {
      await beforeRetry?.()
      setTries(tries + 1)
    })
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.nativeEvent.isComposing || event.shiftKey) return
    const { key } = event
    const chosen = names[active]
    const longer = key === 'Tab' ? completed(typed.trimStart(), names) : typed
    if (key === 'ArrowDown') setActive(Math.min(active + 1, names.length - 1))
    else if (key === 'ArrowUp') setActive(Math.max(active - 1, -1))
    else if ((key === 'Enter' || key === 'Tab') && chosen !== undefined) enter(chosen)
    else if (longer !== typed) type(longer)
    else return
    event.preventDefault()
  }

  return (
    <form className="fh-stack" onSubmit={submits(open)}>
      <div className="fh-row fh-fields">
        <Field
          label={t('picker.path')}
          id={boxId}
          className="fh-code"
          data-autofocus
          role="combobox"
          aria-expanded={names.length > 0}
          aria-autocomplete="list"
          aria-controls={listId}
          aria-activedescendant={active < 0 ? undefined : `${listId}-${active}`}
          value={typed}
          onText={type}
          onKeyDown={onKeyDown}
        />
        <Button
          variant="outline"
          className="fh-beside"
          aria-label={t('picker.up')}
          title={t('picker.up')}
          icon={<ChevronUpIcon />}
          onClick={() => type(parent ?? above(folder) ?? folder)}
        />
      </div>
      {recent.length > 0 && (
        <div className="fh-chips" role="group" aria-label={t('picker.recent')}>
          <span className="fh-hint">{t('picker.recent')}</span>
          {recent.map((path) => (
            <Pill key={path} title={path} onClick={() => type(inside(path))}>
              {path}
            </Pill>
          ))}
        </div>
      )}
      <div className="fh-folders">
        {names.length > 0 ? (
          <FolderList id={listId} names={names} active={active} onEnter={enter} />
        ) : fault ? (
          <>
            <FaultNote fault={fault} />
            <Button size="sm" variant="outline" onClick={retry}>
              {t('retry')}
            </Button>
          </>
        ) : listing ? (
          <p className="fh-hint">{t(prefix ? 'picker.noMatch' : 'picker.empty', { prefix })}</p>
        ) : (
          (holdUp ?? <Waiting text={t('loading')} />)
        )}
      </div>
      {listing?.truncated && <p className="fh-hint">{t('picker.truncated')}</p>}
      <FaultNote fault={action.fault} />
      <div className="fh-actions">
        <Button
          variant="outline"
          icon={<PlusIcon size={14} />}
          disabled={!listing}
          onClick={() => setCreating(true)}
        >
          {t('picker.newFolder')}
        </Button>
        <Checkbox label={t('picker.hidden')} checked={showHidden} onToggle={setShowHidden} />
        <span className="fh-grow" />
        <Button variant="outline" onClick={flow.onCancel}>
          {t('cancel')}
        </Button>
        <Button variant="primary" type="submit" disabled={flow.busy || action.busy}>
          {t('picker.open')}
        </Button>
      </div>
      {creating && listing && (
        <NewFolder
          parent={listing.path}
          suggestion={names.length === 0 ? prefix : ''}
          onCreate={(name) => source.create(listing.path, name).then(() => enter(name))}
          onClose={() => setCreating(false)}
        />
      )}
    </form>
  )
}
