/** What may name a machine, a tag or a job: it needs no quoting, and can name a folder. */
export const PLAIN_NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,63}$/u

export const PLAIN_NAME_RULE =
  'use up to 64 letters, digits, dots, dashes and underscores, starting with a letter or digit'
