import cdk from 'eslint-plugin-awscdk';
import ts from 'typescript-eslint';

const CONSTRUCTS = ['network', 'cluster', 'compute', 'ingress', 'storage', 'private'];
const CDK = { regex: '^(aws-cdk-lib|constructs|cdk-nag|@aws-cdk/)', message: 'The preflight works without the CDK.' };
const SDK = { regex: '^@aws-sdk/', message: 'Only the command line calls AWS.' };

/** Imports run one way: cli -> config -> constructs -> nag -> preflight. */
function layer(folders, above, ...packages) {
  const upward = {
    regex: `^(\\.\\./)+(${above.join('|')})/`,
    message: 'This layer may not import from those above it.',
  };
  return {
    files: folders.map((folder) => `lib/${folder}/**/*.ts`),
    ignores: ['**/*.handler.ts'],
    rules: { 'no-restricted-imports': ['error', { patterns: [upward, ...packages] }] },
  };
}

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
  layer(['preflight'], ['cli', 'config', 'nag', ...CONSTRUCTS], CDK, SDK),
  layer(['nag'], ['cli', 'config', ...CONSTRUCTS], SDK),
  layer(CONSTRUCTS, ['cli', 'config'], SDK),
  layer(['config'], ['cli'], SDK),
);
