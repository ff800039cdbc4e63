import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { SNIPPETS } from '../support/doc-snippets';
import { folderWith, ROOT } from '../support/files';

test("the manual's TypeScript compiles against the built types", () => {
  const compilerOptions = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    module: 'node16',
    types: ['jest', 'node'],
    paths: { 'cdk-private-eks': [path.join(ROOT, 'dist/index.d.ts')] },
  };
  const files = SNIPPETS.map(({ name, code }) => [`${name.replace(/\W+/g, '-')}.ts`, code]);
  const cwd = folderWith({ 'tsconfig.json': { compilerOptions }, ...Object.fromEntries(files) });
  fs.symlinkSync(path.join(ROOT, 'node_modules'), path.join(cwd, 'node_modules'));

  expect(spawnSync('npx', ['tsc'], { cwd, encoding: 'utf8' })).toMatchObject({ status: 0, stdout: '' });
});
