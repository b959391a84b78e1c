export { mountFleet } from '../web/fleet/mount.ts'
