import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import ts from 'typescript-eslint';

/** Imports point downwards: extension, cli → study → engine → core ← webview. */
const layer = (name, above, packages) => ({
  files: [`src/${name}/**`],
  rules: {
    'no-restricted-imports': [
      'error',
      { patterns: [{ regex: `^(\\.\\./)+(${above.join('|')})/` }, { regex: `^(${packages.join('|')})$` }] },
    ],
  },
});
const hostOnly = ['vscode', 'node:.*', 'onnxruntime-node', 'sharp'];

export default defineConfig(
  { ignores: ['dist', 'out', '.vscode-test'] },
  js.configs.recommended,
  {
    files: ['src/**/*.ts'],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
  },
  {
    ignores: ['src/**'],
    extends: [ts.configs.recommended],
    rules: {
      'no-undef': 'off',
      '@typescript-eslint/no-explicit-any': 'off',
      '@typescript-eslint/no-require-imports': 'off',
    },
  },
  layer('core', ['engine', 'study', 'cli', 'extension', 'webview'], hostOnly),
  layer('webview', ['engine', 'study', 'cli', 'extension'], hostOnly),
  layer('engine', ['study', 'cli', 'extension', 'webview'], ['vscode']),
  layer('study', ['cli', 'extension', 'webview'], ['vscode']),
  layer('cli', ['extension', 'webview'], ['vscode']),
  layer('extension', ['cli', 'webview'], ['onnxruntime-node']),
);
