// What a sync leaves out unless it is told otherwise.
import { existsSync, readFileSync, statSync } from 'node:fs'
import { dirname, join, relative, sep } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { toBytes, toText, type Bytes } from '../../bytes.ts'
import { parseIgnoreFile, type RuleSet } from '../../glob/rules.ts'
import { paced } from '../../pace.ts'
import {
  childOf,
  foldersAbove,
  isFile,
  leafOf,
  parentOf,
  sameContent,
  type TreeEntry,
} from '../entries.ts'
import { HUB } from '../hub/site.ts'
import { problemAt, type Tree } from '../site.ts'
import type { Excludes, LeavesOut } from './excludes.ts'

const IGNORE_FILE = '.gitignore'
const MAX_IGNORE_FILE_BYTES = 1024 * 1024
const MAX_LIKELY_PATTERNS = 1000

/** A .gitignore at or above the synced folder on the hub, and the way from it to that folder. */
interface OuterIgnoreFile {
  content: Bytes
  way: Bytes
}

/**
 * Adds `.git`, and what the .gitignore files of either tree ignore. `excludes` has the first word,
 * so that `!.env` there brings one name back. `hubRoot` is a tree's real path, if one is on the hub.
 */
export function withGitIgnores(
  excludes: Excludes,
  hubRoot: string | undefined,
  signal: AbortSignal = new AbortController().signal,
): Excludes {
  const outer = hubRoot === undefined ? [] : outerIgnoreFiles(hubRoot)
  const parse = (content: Bytes): Promise<RuleSet> => paced(parseIgnoreFile(content), signal)
  return {
    likely: [...excludes.likely, '.git', ...outer.flatMap(likelyIn).slice(0, MAX_LIKELY_PATTERNS)],
    async rulesFor(trees) {
      const given = await excludes.rulesFor(trees)
      const above = await Promise.all(
        outer
          .filter(({ way }) => way !== '')
          .map(async ({ content, way }) => ({ way, rules: await parse(content) })),
      )
      const inTrees = await rulesInTrees(trees, parse)
      const ignores = (byFolder: Map<Bytes, RuleSet>, name: Bytes, isFolder: boolean): boolean => {
        // The nearest file that has a matching rule decides.
        for (const folder of byFolder.size > 0 ? foldersAbove(name) : []) {
          const path = name.slice(folder === '' ? 0 : folder.length + 1)
          const admits = byFolder.get(folder)?.admits({ path, isFolder })
          if (admits !== undefined) return !admits
        }
        for (const { way, rules } of above) {
          const admits = rules.admits({ path: childOf(way, name), isFolder })
          if (admits !== undefined) return !admits
        }
        return false
      }
      const leavesOut: LeavesOut = (name, isFolder) =>
        given(name, isFolder) ??
        (leafOf(name).toLowerCase() === '.git' ||
          inTrees.some((byFolder) => ignores(byFolder, name, isFolder)))
      return leavesOut
    },
  }
}

/** The nearest first. Those above the folder count only within its repository. */
function outerIgnoreFiles(root: string): OuterIgnoreFile[] {
  const folders = [root]
  while (!existsSync(join(folders.at(-1)!, '.git'))) {
    const parent = dirname(folders.at(-1)!)
    if (parent === folders.at(-1)) {
      folders.length = 1
      break
    }
    folders.push(parent)
  }
  return folders.flatMap((folder) => {
    const path = join(folder, IGNORE_FILE)
    if (!existsSync(path) || !statSync(path).isFile()) return []
    const way = toBytes(relative(folder, root).replaceAll(sep, '/'))
    return { content: readFileSync(path, 'latin1'), way }
  })
}

function likelyIn({ content, way }: OuterIgnoreFile): string[] {
  return toText(content)
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => /^[^#!]/.test(line) && (way === '' || !/\/./.test(line)))
}

/** Each tree's rules by folder; once, if they are the same. A file that both have is read once. */
async function rulesInTrees(
  trees: Tree[],
  parse: (content: Bytes) => Promise<RuleSet>,
): Promise<Map<Bytes, RuleSet>[]> {
  const [near, far] = trees[1]!.site.id === HUB ? trees.toReversed() : trees
  const [nearFiles, farFiles] = [ignoreFilesIn(near!), ignoreFilesIn(far!)]
  const differing = farFiles.filter((file) => {
    const twin = near!.entries.get(file.name)
    return !twin || !sameContent(file, twin)
  })
  const read = async (tree: Tree, files: TreeEntry[]): Promise<Map<Bytes, RuleSet>> => {
    const rules = new Map<Bytes, RuleSet>()
    for await (const parcel of tree.site.read(tree.root, files)) {
      if ('sameAs' in parcel) rules.set(parcel.entry.name, rules.get(parcel.sameAs)!)
      else {
        const { content } = parcel
        const bytes = Buffer.isBuffer(content) ? content : await buffer(content)
        rules.set(parcel.entry.name, await parse(bytes.toString('latin1')))
      }
    }
    return rules
  }
  const [nearRules, farRules] = await Promise.all([read(near!, nearFiles), read(far!, differing)])
  const areAlike = differing.length === 0 && farFiles.length === nearFiles.length
  const byFolder = (files: TreeEntry[], own: Map<Bytes, RuleSet>): Map<Bytes, RuleSet> =>
    new Map(files.map(({ name }) => [parentOf(name), own.get(name) ?? nearRules.get(name)!]))
  const ofFar = areAlike ? [] : [byFolder(farFiles, farRules)]
  // A side with no rules of its own, such as a new one, has nothing to say.
  const all = [byFolder(nearFiles, nearRules), ...ofFar].filter(({ size }) => size > 0)
  return all.length > 0 ? all : [new Map()]
}

function ignoreFilesIn(tree: Tree): TreeEntry[] {
  const files = [...tree.entries.values()].filter(
    (entry) => isFile(entry) && leafOf(entry.name) === IGNORE_FILE,
  )
  const large = files.find(({ size }) => size > MAX_IGNORE_FILE_BYTES)
  if (large === undefined) return files
  const { path, reason } = problemAt(tree, large.name, 'is over 1 MiB, too large to follow')
  throw new Error(`${tree.site.name}:${path} ${reason}.`)
}
