// The steps that a site can take. rules.ts says which it takes, and in what order.
import { randomBytes } from 'node:crypto'
import type { Bytes } from '../../bytes.ts'
import { STAGE_PREFIX, type Ownership, type TreeEntry } from '../entries.ts'

/** One upload, and what is done before and after it. Names are relative to `root`. */
export interface Batch {
  /** Real path of a folder, which is made if absent. */
  root: string
  /** The mode to make it with, so that a private tree is never open to others. */
  rootMode?: number | undefined
  /** Before anything arrives. */
  open: CommitStep[]
  /** The folders and links to make in the stages, beside the files that arrive as parcels. */
  staged: TreeEntry[]
  /** The staged file, as it is to become, that the batch's one parcel is to be added to. */
  resumed?: TreeEntry | undefined
  /** Once all has arrived. */
  commit?: CommitStep[]
  /** After that, and after a failure too. */
  close?: CommitStep[]
  /** Last of all. */
  settle?: CommitStep[]
  /** About the total size of the parcels. */
  bytes: number
  /** How many files, folders and links are staged. */
  members: number
  /** Whether the parcels are compressed already. */
  isPacked?: boolean
}

/** What must be at a name, or else its step is refused. An entry must be unchanged since its listing. */
export type Expected = 'absent' | 'anything' | TreeEntry

export type CommitStep = { name: Bytes } & (
  | { do: 'verify' } // Fails if a link has been put in the way to this folder.
  | { do: 'stage' } // Makes a private folder.
  | { do: 'discard' } // Deletes a stage with all in it, or a part.
  | { do: 'carry'; from: Bytes } // Moves a file here, if there is one, and makes it private.
  | { do: 'chmod'; mode: number }
  | { do: 'chown'; owner: Ownership }
  | { do: 'keepAccessList'; stage: Bytes } // Gives it to the file of that name in the stage, if it can.
  | { do: 'touch'; mtimeMs: number }
  | { do: 'prepend'; from: Bytes; mode: number } // Puts another file's bytes before this one's.
  | { do: 'rename'; from: Bytes; expected: Expected } // `from` has the same last name.
  | { do: 'rewrite'; from: Bytes; expected: Expected } // Copies the bytes into the old file.
  | { do: 'unlink'; expected: Expected }
  | { do: 'rmdir' }
)

/** The last four kinds of step can be refused one by one. If any other fails, the batch ends. */
export interface Receipt {
  /** Why, by name. */
  refused: Map<Bytes, string>
  /** The times that rewritten files now have, since only an owner may set them. */
  rewritten: Map<Bytes, number>
}

export const UNEXPECTED: string = 'appeared or changed there during the copy, and was kept'

export const newStageName = (): Bytes => STAGE_PREFIX + randomBytes(6).toString('hex')
