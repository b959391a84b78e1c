import { Input } from '@deepseek-ai/dsh-client-ui-primitives'
import type { FormEventHandler, InputHTMLAttributes, ReactNode } from 'react'

type FieldProps = InputHTMLAttributes<HTMLInputElement> & {
  label: string
  onText: (text: string) => void
}

export function Field({ label, onText, className = '', ...input }: FieldProps): ReactNode {
  return (
    <label className={`fh-field ${className}`}>
      <span className="fh-label">{label}</span>
      <Input
        className="fh-input"
        autoComplete="off"
        autoCapitalize="off"
        spellCheck={false}
        onChange={(event) => onText(event.target.value)}
        {...input}
      />
    </label>
  )
}

/** The hub checks it: a browser's own complaint would not be in dsh's language. */
export const PORT_INPUT = { inputMode: 'numeric' } as const

interface CheckboxProps {
  label: string
  checked: boolean
  onToggle: (checked: boolean) => void
}

export function Checkbox({ label, checked, onToggle }: CheckboxProps): ReactNode {
  return (
    <label className="fh-checkbox">
      <input
        type="checkbox"
        checked={checked}
        onChange={(event) => onToggle(event.target.checked)}
      />
      {label}
    </label>
  )
}

/** A form's handler. React sends events up through portals, so a dialog's must stop at its form. */
export function submits(action: () => void): FormEventHandler {
  return (event) => {
    event.preventDefault()
    event.stopPropagation()
    action()
  }
}
