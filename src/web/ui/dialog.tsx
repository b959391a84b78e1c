import { Modal } from '@deepseek-ai/dsh-client-ui-primitives'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import { t } from '../text/translate.ts'

const FOCUSABLE =
  ':is(a[href], button, input, select, summary, [tabindex]):not(:disabled, [tabindex="-1"])'

interface Props {
  title: string
  size?: 'small' | 'medium' | 'large'
  onClose: () => void
  children: ReactNode
}

/**
 * dsh's Modal, made to stack and to work by keyboard: Escape closes only the top one, Tab stays
 * inside, and focus starts at `data-autofocus` and returns to where it was.
 */
export function Dialog({ title, size = 'small', onClose, children }: Props): ReactNode {
  const body = useRef<HTMLDivElement>(null)
  const close = useRef(onClose)
  close.current = onClose
  const [opener] = useState(document.activeElement)

  useEffect(() => {
    const dialog = body.current?.closest('[role=dialog]')
    if (!dialog) return undefined
    const onKey = (event: KeyboardEvent): void => {
      if ([...document.querySelectorAll('.fh-dialog')].at(-1) !== dialog) return
      if (event.key === 'Tab') keepFocusInside(dialog, event)
      if (event.key !== 'Escape') return
      event.stopPropagation()
      if (!event.isComposing) close.current()
    }
    const first = dialog.querySelector<HTMLElement>('[data-autofocus]') ?? focusable(dialog)[0]
    first?.focus()
    window.addEventListener('keydown', onKey, true)
    return () => {
      window.removeEventListener('keydown', onKey, true)
      if (opener instanceof HTMLElement) opener.focus()
    }
  }, [opener])

  return (
    <Modal
      open
      title={title}
      closeLabel={t('close')}
      onClose={onClose}
      className={`fh-dialog fh-dialog-${size}`}
    >
      <div ref={body} className="fh-stack fh-dialog-body">
        {children}
      </div>
    </Modal>
  )
}

function focusable(dialog: Element): HTMLElement[] {
  return [...dialog.querySelectorAll<HTMLElement>(FOCUSABLE)].filter((element) =>
    element.checkVisibility(),
  )
}

function keepFocusInside(dialog: Element, event: KeyboardEvent): void {
  const stops = focusable(dialog)
  if (event.shiftKey) stops.reverse()
  const focused = document.activeElement
  if (focused !== stops.at(-1) && dialog.contains(focused)) return
  event.preventDefault()
  stops[0]?.focus()
}
