import { Input } from '@deepseek-ai/dsh-client-ui-primitives'
import { type FormEventHandler, type InputHTMLAttributes, type ReactNode, useId } from 'react'
import { ChevronDownIcon } from './icons.ts'

type FieldProps = InputHTMLAttributes<HTMLInputElement> & {
  label: string
  onText: (text: string) => void
  hint?: string
  /** A button at the end of the box. */
  beside?: ReactNode
}

export function Field(props: FieldProps): ReactNode {
  const { label, onText, hint, beside, className = '', ...input } = props
  const ownId = useId()
  const { id = ownId } = input
  return (
    <div className={`fh-field ${className}`}>
      <label className="fh-label" htmlFor={id}>
        {label}
      </label>
      <div className="fh-row">
        <Input
          id={id}
          className="fh-input fh-grow"
          autoComplete="off"
          autoCapitalize="off"
          spellCheck={false}
          aria-describedby={hint && `${id}-hint`}
          onChange={(event) => onText(event.target.value)}
          {...input}
        />
        {beside}
      </div>
      {hint && (
        <p id={`${id}-hint`} className="fh-hint">
          {hint}
        </p>
      )}
    </div>
  )
}

/** The hub checks it: a browser's own complaint would not be in dsh's language. */
export const PORT_INPUT = { inputMode: 'numeric' } as const

interface SelectProps<Value extends string> {
  label: string
  icon?: ReactNode
  value: Value
  options: readonly (readonly [value: Value, label: string])[]
  onChoose: (value: Value) => void
}

export function Select<Value extends string>(props: SelectProps<Value>): ReactNode {
  const { label, icon, value, options, onChoose } = props
  return (
    <label className="fh-field">
      <span className="fh-label">{label}</span>
      <span className="fh-select" data-icon={icon !== undefined}>
        {icon}
        <select
          aria-label={label}
          value={value}
          onChange={(event) => onChoose(event.target.value as Value)}
        >
          {options.map(([option, text]) => (
            <option key={option} value={option}>
              {text}
            </option>
          ))}
        </select>
        <ChevronDownIcon />
      </span>
    </label>
  )
}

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
