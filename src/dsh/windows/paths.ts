import type { ToolExecution } from '@deepseek-ai/dsh-tools'

/** dsh's editor refuses what the hub would not call absolute, so `C:\a` passes it as `/C:\a`. */
export function disguiseEditorPath(exec: ToolExecution): void {
  const { path, ...others } = Object(exec.arguments) as Record<string, unknown>
  if (exec.name !== 'str_replace_editor' || typeof path !== 'string') return
  if (!/^([a-z]:[\\/]|\\\\)/i.test(path)) return
  Reflect.set(exec, 'arguments', Object.freeze({ ...others, path: `/${path}` }))
}

export function undisguised(path: string): string {
  return path.replace(/^\/(?=[a-z]:[\\/]|\\\\)/i, '')
}
