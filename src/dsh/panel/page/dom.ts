/** Builds the page from elements and text nodes alone, so that a machine's words stay words. */
type Child = Node | string | false | undefined

export function find<Found extends HTMLElement = HTMLElement>(selector: string): Found {
  return document.querySelector(selector) as Found
}

export function element(tag: string, className: string, ...children: Child[]): HTMLElement {
  const made = document.createElement(tag)
  if (className) made.className = className
  made.append(...children.filter((child) => child !== false && child !== undefined))
  return made
}

export function button(label: string, className: string, onClick: () => unknown): HTMLElement {
  const made = element('button', className, label)
  made.addEventListener('click', onClick)
  return made
}

/** Screen readers repeat a live region whenever it is written to. */
export function setText(target: Element, text: string): void {
  if (target.textContent !== text) target.textContent = text
}

const rowsByList = new WeakMap<HTMLElement, Map<string, HTMLElement>>()

/** A row is built once for its key and then stays in place, so focus and selection survive. */
export function showList<Item>(
  list: HTMLElement,
  items: readonly Item[],
  keyOf: (item: Item) => string,
  build: (item: Item) => HTMLElement,
  update?: (row: HTMLElement, item: Item) => void,
): void {
  const before = rowsByList.get(list)
  const rows = new Map<string, HTMLElement>()
  for (const item of items) {
    const row = before?.get(keyOf(item)) ?? build(item)
    update?.(row, item)
    rows.set(keyOf(item), row)
  }
  for (const [key, row] of before ?? []) if (!rows.has(key)) row.remove()
  let next = list.firstElementChild
  for (const row of rows.values()) {
    if (row === next) next = row.nextElementSibling
    else list.insertBefore(row, next)
  }
  rowsByList.set(list, rows)
}
