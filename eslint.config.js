import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['target', 'demo'] },
  js.configs.recommended,
  { files: ['crates/export/src/**'], languageOptions: { globals: { ...globals.browser, book: 'readonly' } } },
  // Parts of these run in the page, where the exported scripts leave their handles.
  {
    files: ['crates/export/tests/**', 'bench/**'],
    languageOptions: { globals: { ...globals.node, ...globals.browser, emberkit: 'readonly', hero: 'readonly', player: 'readonly' } },
  },
];
