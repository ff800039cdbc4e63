import cdk from 'eslint-plugin-awscdk';
import ts from 'typescript-eslint';

export default ts.config(
  { ignores: ['dist/', 'assets/', 'artifacts/', '**/cdk.out/', '**/bench.out/', '.ci/tools/', '**/node_modules/'] },
  ts.configs.recommended,
  {
    rules: {
      eqeqeq: 'error',
      '@typescript-eslint/no-shadow': 'error',
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    },
  },
  {
    files: ['lib/**/*.ts', 'bin/**/*.ts', 'scripts/**/*.ts'],
    languageOptions: { parserOptions: { project: 'bin/tsconfig.json', tsconfigRootDir: import.meta.dirname } },
    plugins: { awscdk: cdk },
    rules: {
      'no-console': 'error',
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-misused-promises': 'error',
      'awscdk/no-mutable-property-of-props-interface': 'error',
      'awscdk/no-mutable-public-property-of-construct': 'error',
    },
  },
  // Tests need no annotations.
  { files: ['test/**'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
  {
    files: ['lib/constructs/**/*.ts'],
    ignores: ['lib/constructs/nag/{private-eks-checks,violations}.ts'],
    rules: {
      'no-restricted-imports': [
        'error',
        { patterns: [{ regex: '/engine$', importNames: ['checks'], message: 'No verdict may shape a template.' }] },
      ],
    },
  },
);
