import { type ReactNode, useLayoutEffect, useRef, useState } from 'react'
import { t } from '../text/translate.ts'
import { FolderIcon } from '../ui/icons.ts'

const ROW_HEIGHT = 32
const ROWS_ABOVE = 10
const ROWS_DRAWN = 30

interface Props {
  id: string
  names: readonly string[]
  active: number
  onEnter: (name: string) => void
}

/** Draws only the rows in view, so that a huge folder opens as fast as a small one. */
export function FolderList({ id, names, active, onEnter }: Props): ReactNode {
  const list = useRef<HTMLDivElement>(null)
  const [scrollTop, setScrollTop] = useState(0)
  useLayoutEffect(() => {
    if (!list.current) return
    const top = Math.max(active, 0) * ROW_HEIGHT
    const least = top + ROW_HEIGHT - list.current.clientHeight
    list.current.scrollTop = Math.min(top, Math.max(least, list.current.scrollTop))
    setScrollTop(list.current.scrollTop)
  }, [active, names])
  const first = Math.max(0, Math.floor(scrollTop / ROW_HEIGHT) - ROWS_ABOVE)

  return (
    <div
      ref={list}
      id={id}
      className="fh-folder-list"
      role="listbox"
      aria-label={t('picker.path')}
      tabIndex={-1}
      // Focus stays in the path box, which drives the list.
      onMouseDown={(event) => event.preventDefault()}
      onScroll={(event) => setScrollTop(event.currentTarget.scrollTop)}
    >
      <div style={{ height: names.length * ROW_HEIGHT }}>
        {names.slice(first, first + ROWS_DRAWN).map((name, offset) => {
          const index = first + offset
          return (
            <div
              key={index}
              id={`${id}-${index}`}
              role="option"
              aria-selected={index === active}
              aria-posinset={index + 1}
              aria-setsize={names.length}
              style={{ top: index * ROW_HEIGHT, height: ROW_HEIGHT }}
              // The second half of a double click would land on the next folder's rows.
              onClick={(event) => event.detail < 2 && onEnter(name)}
            >
              <FolderIcon />
              <span>{name}</span>
            </div>
          )
        })}
      </div>
    </div>
  )
}
