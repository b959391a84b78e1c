// Debian 12's setpriv is too old for Landlock, so set-up fetches a newer util-linux.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { CHECKOUT } from './basics.ts'
import { cannotRun } from './needs.ts'

const setpriv = join(CHECKOUT, '.cache/util-linux/bin/setpriv')

export const landlockSetpriv = {
  needs: { skip: !existsSync(setpriv) && cannotRun('needs util-linux 2.40 or later') },
  options: { programs: { setpriv: `#!/bin/sh\nexec ${setpriv} "$@"` } },
}
