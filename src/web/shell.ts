// The parts of dsh's browser runtime that we use.
import type { ComponentType } from 'react'

export interface Shell {
  effect(start: () => () => void, label: string): void
  on(event: 'command/executed', listener: (sessionId: string, command: string) => void): void
  locale: Locale
  slots: {
    inject(name: string, register: () => unknown): void
    register<Props>(options: { name: string } & SlotOptions, view: ComponentType<Props>): unknown
  }
  sessions: { list: { getSnapshot(): SessionList } }
  workspaces: Workspaces
  /** Where later versions of dsh keep the folder methods. */
  get(name: 'uiWorkspace'): Workspaces | undefined
}

export interface SlotOptions {
  id?: string
  order?: number
  priority?: number
  locale?: string
  label?: () => string
  inject?: () => object
}

export interface Locale {
  register(namespace: string, dictionaries: Record<'en' | 'zh', object>): () => void
  setLocale(id: 'en' | 'zh'): void
  bind(namespace: string): (key: string, values?: Record<string, unknown>) => string
}

export interface Workspaces {
  listDirectory(
    path?: string,
    signal?: AbortSignal,
  ): Promise<{ path: string; home: string; entries: { name: string }[]; truncated: boolean }>
  createDirectory(parent: string, name: string): Promise<string>
  pickDirectory(): Promise<string | null>
  /** Later versions of dsh have a preview of their own instead. */
  openPath?: (path: string) => Promise<void>
}

export interface SessionList {
  current?: string
  byId: Record<
    string,
    { cwd?: string; blank?: boolean; running?: boolean; agentPreset?: string } | undefined
  >
}

/** What every slot inside a session is given. */
export interface SessionProps {
  sessionId: string
  useSessions: <Value>(select: (sessions: SessionList) => Value) => Value
  useProjection: (name: 'permissions') => { currentValue: string } | undefined
}

/** What the slots above the message box are given. */
export interface DockProps extends SessionProps {
  input?: { draft: string }
}

/** What the slots behind "Add workspace" are given. */
export interface DirectoryFlowProps {
  open: boolean
  busy: boolean
  onPicked: (hubPath: string) => void
  onCancel: () => void
}
