/** The names that dsh looks for, by default, in the folders around every step. */
export const ROOT_MARKER = '.git'
export const INSTRUCTION_FILES = ['AGENTS.md', 'CLAUDE.md', 'AGENTS.local.md', 'CLAUDE.local.md']
export const SKILL_FOLDERS = ['.dsh/skills', '.agents/skills']
export const SKILL_FILE = 'SKILL.md'
