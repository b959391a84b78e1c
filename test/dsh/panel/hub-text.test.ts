import assert from 'node:assert/strict'
import { globSync, readFileSync } from 'node:fs'
import { test } from 'node:test'
import { HUB_SENTENCES, inChinese } from '../../../src/dsh/panel/page/hub-text-zh.ts'
import { CHECKOUT } from '../../support/basics.ts'

test('each sentence that the panel translates is one that the hub still says', () => {
  const source = globSync(`${CHECKOUT}/src/{fleet,machines,dsh/web}/*.ts`)
    .map((path) => readFileSync(path, 'utf8'))
    .join('')
    .replace(/\$\{[^{}]*\}/g, '{}')
  for (const [english, chinese] of Object.entries(HUB_SENTENCES)) {
    assert(source.includes(english), english)
    assert.equal(inChinese(english), chinese)
  }
})

test('values, and the words of ssh, come through unchanged', () => {
  assert.equal(
    inChinese(
      'Relay vps failed: Host key $& failed. If you reinstalled it, run "farhand relay add" again.',
    ),
    '连接中继 vps 失败：Host key $& failed. 如果重装过该服务器，请重新运行 farhand relay add。',
  )
  assert.equal(inChinese('There is already a machine named a.b.'), '已有名为 a.b 的机器。')
  assert.match(
    inChinese('"a b" cannot name a relay. Use up to 40 letters, digits, ".", "_" and "-".'),
    /^"a b" 不能/,
  )
})
