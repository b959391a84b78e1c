import type { ReactNode } from 'react'

/** A strip above everything, dialogs too, which leaves the keyboard where it is. */
export function Notice({ children }: { children: ReactNode }): ReactNode {
  return (
    <div ref={raise} className="fh-notice" role="alert">
      {children}
    </div>
  )
}

function raise(strip: HTMLElement | null): void {
  if (!strip) return
  strip.popover = 'manual'
  strip.showPopover()
}
