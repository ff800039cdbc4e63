// Bundles the command line in chunks, so that a run parses only the code that it uses.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { build, Plugin } from 'rolldown';
import { licenceNotices } from './notices';

const ENTRY = path.resolve('bin/private-eks.ts');
const LATE = '\0late:';
const FOLDER = 'dist/bin';
const WASM = ['web-tree-sitter/web-tree-sitter.wasm', '@tree-sitter-grammars/tree-sitter-hcl/tree-sitter-hcl.wasm'];

/**
 * Code that cannot await loads our files late by `require`. Each then gets a chunk, as with `import()`.
 * That chunk imports the entry, which is loaded by then, so what they share stays in the entry.
 */
const chunkAtRequire: Plugin = {
  name: 'chunk-at-require',
  resolveId(id, importer, { kind }) {
    if (id.startsWith(LATE)) return id;
    if (kind !== 'require-call' || !id.startsWith('.') || !importer?.endsWith('.ts')) return undefined;
    const fileName = `${path.basename(id)}.js`;
    const late = LATE + path.resolve(path.dirname(importer), id);
    this.emitFile({ type: 'chunk', id: late, fileName, preserveSignature: 'allow-extension' });
    return { id: `./${fileName}`, external: true };
  },
  load: (id) =>
    id.startsWith(LATE)
      ? `import ${JSON.stringify(ENTRY)}; export * from ${JSON.stringify(id.slice(LATE.length))};`
      : undefined,
};

export async function bundleCommand(): Promise<void> {
  const { output } = await build({
    input: ENTRY,
    platform: 'node',
    transform: { target: 'node20' },
    resolve: { mainFields: ['module', 'main'] },
    external: /^(aws-cdk-lib|constructs|cdk-nag|@aws-cdk)(\/|$)/,
    plugins: [chunkAtRequire],
    // Emscripten's loader, in web-tree-sitter, has one.
    checks: { eval: false },
    output: {
      dir: FOLDER,
      cleanDir: true,
      chunkFileNames: '[name].js',
      // The CDK loads far more slowly from an ES module.
      format: 'cjs',
      dynamicImportInCjs: false,
      minify: true,
    },
  });
  fs.chmodSync(path.join(FOLDER, 'private-eks.js'), 0o755);
  const wasm = WASM.map((name) => require.resolve(name));
  for (const file of wasm) fs.copyFileSync(file, path.join(FOLDER, path.basename(file)));
  const bundled = output.flatMap((file) => (file.type === 'chunk' ? file.moduleIds : []));
  fs.writeFileSync(path.join(FOLDER, 'NOTICES'), licenceNotices([...bundled, ...wasm]));
}
