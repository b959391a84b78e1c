import { win32 } from 'node:path'

const DEVICE = /^(con|prn|aux|nul|conin\$|conout\$|com[\d¹²³]|lpt[\d¹²³]) *(\.|$)/i

/** Why Windows would write somewhere other than this path says, if it would. */
export function windowsNameFault(path: string): string | undefined {
  if (/^[\\/]{2}[?.][\\/]/.test(path)) return 'it is a device path; use a drive letter or a share'
  for (const name of path.slice(win32.parse(path).root.length).split(/[\\/]/)) {
    // A colon would name a hidden stream of another file.
    // oxlint-disable-next-line no-control-regex
    if (/[<>:"|?*\x00-\x1f]/.test(name)) return 'a name on Windows cannot hold any of < > : " | ? *'
    if (/[. ]$/.test(name)) return 'a name on Windows cannot end with a dot or a space'
    if (DEVICE.test(name)) return `${name} is the name of a device on Windows`
  }
  return undefined
}
