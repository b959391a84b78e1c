import { glob, readFile } from 'node:fs/promises'
import { homedir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { expandHome } from '../expand-home.ts'
import { splitWords } from './words.ts'

/**
 * The hosts that the user's ssh_config names, in its order, through any Include. This is only a
 * list to choose from: what an alias means is for `ssh -G` to say.
 */
export async function listAliases(config = join(homedir(), '.ssh', 'config')): Promise<string[]> {
  const aliases = new Set<string>()
  const seen = new Set<string>()

  async function read(file: string): Promise<void> {
    if (seen.has(file)) return
    seen.add(file)
    // A missing file is no fault to ssh either.
    const text = await readFile(file, 'utf8').catch(() => '')
    for (const [, keyword = '', values = ''] of text.matchAll(
      /^[ \t\uFEFF]*(host|include)[ \t=]+(.*)/gim,
    )) {
      for (const word of wordsOf(values)) {
        if (keyword.toLowerCase() === 'include') await include(word)
        else if (!/[*?!]/.test(word)) aliases.add(word)
      }
    }
  }

  async function include(pattern: string): Promise<void> {
    const absolute = resolve(dirname(config), expandHome(pattern, homedir()))
    const files = await Array.fromAsync(glob(absolute))
    for (const file of files.sort()) await read(file)
  }

  await read(config)
  return [...aliases]
}

function wordsOf(values: string): string[] {
  try {
    return splitWords(values.replace(/(^|\s)#.*/, '')).filter(Boolean)
  } catch {
    return [] // ssh will name this line when the user connects.
  }
}
