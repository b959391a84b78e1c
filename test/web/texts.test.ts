import assert from 'node:assert/strict'
import { test } from 'node:test'
import { TEXTS } from '../../src/web/text/all.ts'

const valuesIn = (text: string) => new Set(text.match(/\{\w+\}/g))

test('each text is in both languages, with the same values', () => {
  assert.deepEqual(Object.keys(TEXTS.zh).sort(), Object.keys(TEXTS.en).sort())
  for (const [key, english] of Object.entries(TEXTS.en)) {
    assert.deepEqual(valuesIn(TEXTS.zh[key]), valuesIn(english), key)
  }
})
