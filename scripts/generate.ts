// Writes what is derived from the code: the lists of features and rules, the config's JSON Schema and the docs' tables.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { format, resolveConfig } from 'prettier';

const inCamelCase = (id: string) => id.replace(/-(.)/g, (_match, letter: string) => letter.toUpperCase());
const inCapitals = (id: string) => id.replaceAll('-', '_').toUpperCase();

/** Each index lists the files under its folder, apart from those that another index lists. */
const INDEXES = [
  { folder: 'lib/catalog', name: 'CATALOG', exportOf: inCapitals, only: /^(features|.*addons)\// },
  { folder: 'lib/rules', name: 'RULES', exportOf: inCamelCase },
  { folder: 'lib/rules/blocks', name: 'BLOCK_RULES', exportOf: inCamelCase },
  { folder: 'lib/rules/update', name: 'UPDATE_RULES', exportOf: inCamelCase },
  { folder: 'lib/rules/input', name: 'INPUT_RULES', exportOf: inCamelCase },
  { folder: 'lib/rules/live', name: 'LIVE_RULES', exportOf: inCamelCase },
];

async function write(file: string, text: string): Promise<void> {
  fs.writeFileSync(file, await format(text, { ...(await resolveConfig(file)), filepath: file }));
}

/** The files in a folder's subfolders or, if it has none, in the folder itself. */
function membersOf(folder: string): string[] {
  const files = fs.readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.ts'));
  const nested = files.filter((file) => path.dirname(file) !== '.');
  const hasOwnIndex = (file: string) =>
    INDEXES.some((other) => other.folder === `${folder}/${file.split(path.sep)[0]}`);
  return nested.length > 0 ? nested.filter((file) => !hasOwnIndex(file)) : files.filter((file) => file !== 'index.ts');
}

function indexOf({ folder, name, exportOf, only = /./ }: (typeof INDEXES)[number]): string {
  const members = membersOf(folder)
    .filter((file) => only.test(file))
    .map((file) => ({ id: path.basename(file, '.ts'), parent: path.dirname(file) }))
    .sort((a, b) => (a.id < b.id ? -1 : 1));
  const nameOf = ({ id }: { id: string }) => exportOf(id);
  return [
    "// Written by `npm run generate` from this folder's files.",
    ...members.map((member) => `import { ${nameOf(member)} } from './${path.posix.join(member.parent, member.id)}';`),
    '',
    `export const ${name} = [${members.map(nameOf).join(', ')}];`,
  ].join('\n');
}

async function generate(): Promise<void> {
  for (const index of INDEXES) await write(path.join(index.folder, 'index.ts'), indexOf(index));
  // These read the index that was just written.
  const { TABLES } = await import('./reference');
  const { editorSchema } = await import('./editor-schema');
  await write('cluster.schema.json', JSON.stringify(editorSchema()));

  for (const file of fs
    .readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => path.join('docs', name))) {
    const text = fs.readFileSync(file, 'utf8');
    const filled = text.replace(
      /<!-- generated: ([\w-]+) -->[^]*?<!-- end -->/g,
      (_match, name: string) => `<!-- generated: ${name} -->\n${TABLES[name]()}\n<!-- end -->`,
    );
    fs.writeFileSync(file, filled);
  }
}

void generate();
