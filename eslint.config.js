import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

export default defineConfig(
  {
    ignores: [
      'target',
      'www/dist',
      'www/generated',
      'www/package',
      'test-results',
      'eslint.config.js',
    ],
  },
  js.configs.recommended,
  typescript.configs.strictTypeChecked,
  {
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
    },
  },
  {
    // Lit calls a template's listeners on their element.
    files: ['www/src/ui/**'],
    rules: { '@typescript-eslint/unbound-method': 'off' },
  },
  {
    // The example portal is plain JavaScript, as a reader would copy it.
    files: ['www/public/**/*.js'],
    extends: [typescript.configs.disableTypeChecked],
    rules: { '@typescript-eslint/explicit-function-return-type': 'off', 'no-undef': 'off' },
  },
  {
    files: ['tests/**', 'scripts/measure/**'],
    rules: {
      '@typescript-eslint/explicit-function-return-type': 'off',
      '@typescript-eslint/no-non-null-assertion': 'off',
    },
  },
);
