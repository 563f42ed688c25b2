import js from '@eslint/js'
import typescript from 'typescript-eslint'

export default [
  {ignores: ['.claude-plugin/types/']},
  js.configs.recommended,
  ...typescript.configs.recommendedTypeChecked,
  {languageOptions: {parserOptions: {project: 'tsconfig.json', tsconfigRootDir: import.meta.dirname}}},
  // Checking arguments expands every overload of the host's `on`, which takes over a minute.
  {rules: {'@typescript-eslint/no-misused-promises': ['error', {checksVoidReturn: {arguments: false}}]}},
]
