// dsh's icons. Later versions end their names with a weight, where earlier ones have the size.
import * as primitives from '@deepseek-ai/dsh-client-ui-primitives'
import { createElement, type FunctionComponent } from 'react'

type Icon = FunctionComponent<{ size?: number }>

function icon(name: string, size: 14 | 16): Icon {
  const icons = primitives as unknown as Record<string, Icon | undefined>
  const found = icons[`Icon${name}${size}`] ?? icons[`Icon${name}Regular`]
  return (props) => found && createElement(found, { size, ...props })
}

export const ChevronDownIcon = icon('ChevronDownOutline', 14)
export const ChevronUpIcon = icon('ChevronUpOutline', 14)
export const FolderIcon = icon('FolderClose', 16)
export const GlobeIcon = icon('GlobeOutline', 14)
export const OpenFolderIcon = icon('FolderOpenOutline', 16)
export const PlusIcon = icon('PlusOutline', 16)
export const SearchIcon = icon('SearchOutline', 16)
