import assert from 'node:assert/strict'
import { join } from 'node:path'
import { test } from 'node:test'
import { Random } from '../../support/random.ts'
import { StockTools, TOOL_SETS, tree } from './compare.ts'
import { glob, grep } from './dsh-ripgrep.ts'

/** ROUNDS=20 runs twenty times the cases; SEED picks others. */
const rounds = (count) => count * Number(process.env.ROUNDS ?? 1)
const words = (text) => text.trim().split(/\s+/)

const LETTERS = Array.from('aabbcABks019 _-]^.[\\\té É ſKßσςΣ中٣😀\u0301\r')
const ATOMS =
  words(String.raw`a a b b c A k s 0 1 _ - \] \^ \. \[ \\ \t \r é ß σ 中 😀 . . \d \D \w \W \s \S
  ^ $ \b \B \< \> \b{start-half} \b{end-half} \A \z \pL \p{Lu} \P{Ll} \p{greek} \p{sc=Han} \x61 \u{e9}
  (?i) (?-i) (?s) (?-u:\w) (?-u:\b) (?i-u:k) (?x:\ ) (?x) \b{start} \b{end} ] }`)
const CLASS_ITEMS =
  words(String.raw`a b a-c A-Z 0-9 k é α-ω \w \d \S \] \[ ^ - . \\ \- [:alpha:] [:^lower:]
  [:punct:] [^a] [bk] && -- ~~ \p{Lu} 😀`)
const REPEATS = words('* + ? *? +? {2} {0,2} {1,} {2,3} {0}')
const NOISE = words(
  String.raw`( ) [ ] { } * ? \ | - \1 (?= (?P<n> (?<n> {2,1} \p{Nope} \e a b , (? : i`,
)

const FOLDERS = ['a', 'b', 'ab', '.h', 'src', 'node_modules', 'é', 'x y', '[a]']
const FILES = ['a', 'c.ts', 'ab.js', 'b.ts', '.env', 'é.ts', 'A.TS', 'a,b', '*', '!a', '#a', 'b-']
const COMMON_NAMES = ['*', '**', '*.ts', '*b*']
const GLOB_NAMES = [
  ...FOLDERS,
  ...FILES,
  ...words(String.raw`* * * ** ** ** *.ts *.{ts,js} a* *b ? ?? .* [ab] [!a] [a-c]* {a,b} {a,src/b} {,a}b
    {**/a,b/**} {a,{b,c}.ts} \* \!a \#a \[a\] a** **b *[!x]* []a] [b-] [é]* [ { } [c-a] a\ `),
]

for (const [name, path] of Object.entries(TOOL_SETS)) {
  const random = new Random()
  const below = (limit) => random.int(0, limit - 1)
  const pick = (items): any => random.pick(items)
  const some = (most, make) => Array.from({ length: random.int(1, most) }, make)
  const tools = new StockTools(path)

  /** Guards against a generator whose cases are nearly all errors or empty. */
  async function compareMany(count, compareOne) {
    let found = 0
    for (let round = 0; round < rounds(count); round++) {
      const answer = await compareOne()
      if (Array.isArray(answer) && answer.length > 0) found++
    }
    assert.ok(found > rounds(count) / 5, `only ${found} cases found anything`)
  }

  const regex = (depth) =>
    some(3, () => {
      const kind = below(depth > 0 ? 10 : 8)
      if (below(40) === 0) return pick(NOISE)
      let atom = pick(ATOMS)
      if (kind >= 6) atom = `[${pick(['', '', '^'])}${some(3, () => pick(CLASS_ITEMS)).join('')}]`
      if (kind >= 8)
        atom = `(${pick(['', '?:', '?i:'])}${some(3, () => regex(depth - 1)).join('|')})`
      return atom + (below(4) === 0 ? pick(REPEATS) : '')
    }).join('')

  const randomGlob = () =>
    pick(['', '', '', '/', '**/']) +
    some(pick([1, 1, 3]), () => pick(below(3) ? GLOB_NAMES : COMMON_NAMES)).join('/') +
    pick(['', '', '', '', '/'])

  const randomFolder = () => some(3, () => pick(FOLDERS)).join('/')

  function randomTree() {
    const folders = ['.', ...Array.from({ length: 8 }, randomFolder)]
    const files = {}
    for (const folder of folders.flatMap((f) => [f, join(f, f === '.' ? '' : '..')]))
      for (const file of some(6, () => pick(FILES.slice(1))))
        files[join(folder, file)] = `x\n${below(3) === 0 ? '\n'.repeat(20_000) : ''}`
    return { folders, files }
  }

  const spell = (root, folder) =>
    pick([undefined, undefined, folder, `./${folder}`, `${folder}/`, join(root, folder)])

  test(`${name}: random regexes match the lines that ripgrep matches`, async () => {
    const lines = Array.from({ length: 150 }, () => some(6, () => pick(LETTERS)).join(''))
    const root = tree({
      plain: `${lines.join('\n')}\n\n`,
      marked: `\ufeff${lines.slice(0, 5).join('\n')}\n`,
      // ripgrep's versions disagree on where a word ends among bytes that are not UTF-8.
      latin1: tools.rg ? '' : Buffer.from('a\xe9b\n\xffa\nk\xc3\n', 'latin1'),
      wide: Buffer.from(`\ufeff${lines.slice(0, 20).join('\n')}\n`, 'utf16le'),
    })
    await compareMany(tools.rg ? 40 : 100, () => tools.agrees(root, grep(regex(2))))
  })

  // glob never runs the machine's ripgrep.
  if (!tools.rg)
    test(`${name}: random globs list the files that ripgrep lists`, async () => {
      const { folders, files } = randomTree()
      const root = tree(files)
      await compareMany(100, () =>
        tools.agrees(root, glob(randomGlob(), spell(root, pick(folders)))),
      )
    })

  test(`${name}: random ignore files hide what they hide from ripgrep`, async () => {
    await compareMany(25, async () => {
      const { folders, files } = randomTree()
      const rules = {}
      for (let count = 0; count < 7; count++) {
        const folder = pick(['.', pick(folders), pick(folders).split('/')[0]])
        const kind = pick(['.gitignore', '.gitignore', '.ignore', '.rgignore', '.git/info/exclude'])
        rules[join(folder, kind)] = some(4, () => pick(['', '', '!']) + randomGlob()).join('\n')
      }
      const root = tree({ ...files, ...rules })
      const note = JSON.stringify(rules)
      const include = pick([undefined, undefined, randomGlob()])
      await tools.agrees(root, grep('x', { path: spell(root, pick(folders)), include }), note)
      await tools.agrees(root, ['--files', '--hidden', '--glob=!**/ab'], note)
      const inner = pick(folders)
      await tools.agrees(join(root, inner), grep('x'), `in ${inner} ${note}`)
      return tools.agrees(root, grep('x'), note)
    })
  })
}
