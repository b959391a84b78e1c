/** Where pip, uv, Hugging Face, npm, pnpm, conda, Cargo, Go, Maven, Gradle and CUDA keep downloads. */
const PACKAGE_CACHES: readonly string[] = [
  '~/.cache',
  '~/.npm',
  '~/.local/share/pnpm/store',
  '~/.conda/pkgs',
  '~/.cargo/registry',
  '~/.cargo/git',
  '~/go/pkg',
  '~/.m2/repository',
  '~/.gradle/caches',
  '~/.nv',
  '~/.triton',
]

export function withPackageCaches(writable: readonly string[]): string[] {
  return [...new Set([...writable, ...PACKAGE_CACHES])]
}
