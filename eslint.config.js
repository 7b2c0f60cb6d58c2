import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['build/', 'out/'] },
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error' } },
  { files: ['examples/web/src/**', 'lib/engines/**'], languageOptions: { globals: globals.browser } },
  { ignores: ['examples/web/src/**', 'lib/engines/**'], languageOptions: { globals: globals.node } },
];
