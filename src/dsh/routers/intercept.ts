/**
 * Routes dsh's own providers in place. Compared with swapping their rows, local sessions keep the
 * stock objects and config, and a preset that mounts a provider of its own is routed as well.
 */
import type { Context } from '@deepseek-ai/cordis'

type Method = (this: object, ...args: unknown[]) => unknown
type Methods = Record<string, Method | undefined>

/** How one call is served away from the hub. */
export interface Route {
  /** The remote methods. Any other that the provider has is refused. */
  provider: object
  machineName(): string
}

const ORIGINAL = Symbol.for('cordis.original')
const stockMethods = new WeakMap<object, Methods>()

/**
 * Send calls of every provider of `service`, present and future, where `route` says; given no
 * route, a call stays with the stock code. This is never undone: once the plugin has stopped, a
 * remote session's calls must fail rather than land on the hub.
 */
export function intercept<Service>(
  ctx: Context,
  service: string,
  route: (
    args: unknown[],
    stock: Service,
    callingPlugin: string | undefined,
    callingConfig: unknown,
  ) => Route | undefined,
): void {
  eachProvider(ctx, service, (provider) => {
    const methods = stockMethodsOf(provider)
    const stock = Object.assign(Object.create(provider) as object, methods) as Service
    for (const [name, method] of Object.entries(methods)) {
      provider[name] = function (...args) {
        const calling = (this as { ctx?: Context }).ctx?.fiber
        const remote = route(args, stock, calling?.name, calling?.config)
        const remoteMethod = (remote?.provider as Methods | undefined)?.[name]
        if (remote && remoteMethod) return remoteMethod.apply(remote.provider, args)
        // Others reach a service through a proxy; this is its own housekeeping, such as teardown.
        if (!remote || this === provider) return method?.apply(this, args)
        throw new Error(
          `dsh-farhand cannot do ${service}.${name} on ${remote.machineName()}, so nothing was done. ` +
            'A newer dsh-farhand may support it.',
        )
      }
    }
  })
}

/** Replace single methods of every provider of `service`; each gets the stock one to call. */
export function wrap<Service extends object>(
  ctx: Context,
  service: string,
  wrappers: (stock: Service) => Partial<Service>,
): void {
  eachProvider(ctx, service, (provider) => {
    const bound = Object.entries(stockMethodsOf(provider)).map(([name, method]) => [
      name,
      method?.bind(provider),
    ])
    Object.assign(provider, wrappers(Object.fromEntries(bound) as Service))
  })
}

/** Run each call of every provider of `service` inside `around`; with `only`, of that one method. */
export function surround(
  ctx: Context,
  service: string,
  around: (args: unknown[], call: () => unknown) => unknown,
  only?: string,
): void {
  eachProvider(ctx, service, (provider) => {
    for (const [name, method] of Object.entries(stockMethodsOf(provider))) {
      if (only !== undefined && name !== only) continue
      provider[name] = function (...args) {
        return around(args, () => method?.apply(this, args))
      }
    }
  })
}

export function isRouted(service: object | undefined): boolean {
  return service !== undefined && stockMethods.has(originalOf(service))
}

function eachProvider(ctx: Context, service: string, visit: (provider: Methods) => void): void {
  const found = (name: string, value: unknown): void => {
    if (name === service && value instanceof Object) visit(originalOf(value))
  }
  ctx.on('internal/service', found, { global: true })
  const { store } = ctx.reflect
  for (const realm of Object.getOwnPropertySymbols(store)) {
    const provided = store[realm]
    if (provided) found(provided.name, provided.value)
  }
}

function originalOf(service: object): Methods {
  return (Reflect.get(service, ORIGINAL) ?? service) as Methods
}

/** Remembered, so that a reloaded plugin wraps the stock code and not its earlier self. */
function stockMethodsOf(provider: object): Methods {
  const known = stockMethods.get(provider)
  if (known) return known
  const methods: Methods = {}
  for (
    let level = provider;
    level !== Object.prototype;
    level = Object.getPrototypeOf(level) as object
  ) {
    for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(level))) {
      if (name !== 'constructor' && typeof value === 'function') methods[name] ??= value as Method
    }
  }
  stockMethods.set(provider, methods)
  return methods
}
