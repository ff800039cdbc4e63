import * as path from 'node:path';
import { Plugin } from 'rolldown';

const LATE = '\0late:';

/**
 * Code that cannot await loads our files late by `require`. Each then gets a chunk, as with `import()`.
 * That chunk imports the entry, which is loaded by then, so what they share stays in the entry.
 */
export function chunkAtRequire(entry: string, prefix = ''): Plugin {
  return {
    name: 'chunk-at-require',
    resolveId(id, importer, { kind }) {
      if (id.startsWith(LATE)) return id;
      if (kind !== 'require-call' || !id.startsWith('.') || !importer?.endsWith('.ts')) return undefined;
      const fileName = `${prefix}${path.basename(id)}.js`;
      const late = LATE + path.resolve(path.dirname(importer), id);
      this.emitFile({ type: 'chunk', id: late, fileName, preserveSignature: 'allow-extension' });
      return { id: `./${fileName}`, external: true };
    },
    load: (id) =>
      id.startsWith(LATE)
        ? `import ${JSON.stringify(path.resolve(entry))}; export * from ${JSON.stringify(id.slice(LATE.length))};`
        : undefined,
  };
}
