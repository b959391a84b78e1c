import { TerminalBlock } from '@deepseek-ai/dsh-client-ui-primitives'
import { type ReactNode, useLayoutEffect, useRef } from 'react'
import { t } from '../text/translate.ts'

/** What a program printed, drawn as a terminal would. It follows the end unless scrolled away. */
export function Output({ label, text }: { label: string; text: string }): ReactNode {
  const box = useRef<HTMLDivElement>(null)
  const follows = useRef(true)
  useLayoutEffect(() => {
    if (follows.current) box.current?.scrollTo({ top: box.current.scrollHeight })
  }, [text])
  // Later versions of dsh need the last two, though the style sheet hides that line.
  const labels = { noOutput: t('command.noOutput'), commandLine: () => label, noExitCode: '' }
  return (
    <div
      ref={box}
      className="fh-output"
      role="log"
      aria-label={label}
      tabIndex={0}
      onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) => {
        follows.current = scrollHeight - scrollTop - clientHeight < 8
      }}
    >
      <TerminalBlock command="" output={text} maxLines={Infinity} labels={labels} />
    </div>
  )
}
