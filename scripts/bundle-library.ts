import * as fs from 'node:fs';
import * as path from 'node:path';
import { buildSync, transformSync } from 'esbuild';
import { main, name, version } from '../package.json';

const HELPERS = `
// One for each module, however many files import it: Node.js would resolve its name again for each.
function onFirstUse(id) {
  let loaded;
  return (onFirstUse[id] ??= new Proxy({}, { get: (_target, key) => (loaded ??= require(id))[key] }));
}

// The mark that jsii's compiler gives each class, by which the other languages and the CDK tell its type.
for (const [name, value] of Object.entries(module.exports)) {
  const mark = { fqn: "${name}." + name, version: "${version}" };
  if (typeof value === "function") Object.defineProperty(value, Symbol.for("jsii.rtti"), { value: mark });
}
`;

/** Loading is most of a synth's time. So the library is one file, and loads each of the CDK's modules when it is first used. */
export function bundleLibrary(): void {
  const [{ text }] = buildSync({
    entryPoints: ['lib/index.ts'],
    bundle: true,
    platform: 'node',
    target: 'node20',
    mainFields: ['module', 'main'],
    // Every synth needs the other dependencies, and a small part of each.
    external: ['aws-cdk-lib', 'constructs', 'cdk-nag', '@aws-cdk/*', 'yaml', 'smol-toml'],
    write: false,
  }).outputFiles;
  const lazy = text.replace(
    /= (?:__toESM\()?require\(("(?:aws-cdk-lib|constructs|node:)[^"]*")\)\)?;/g,
    '= onFirstUse($1);',
  );
  // Less text compiles sooner. Names are kept, for stack traces.
  const { code } = transformSync(lazy + HELPERS, { minifySyntax: true, minifyWhitespace: true, lineLimit: 120 });
  // Minifying drops this dead statement, from which Node.js learns the names that an ES module may import.
  const names = /^0 && \(module\.exports = \{[^}]*\}\);/m.exec(text)?.[0] ?? '';
  fs.mkdirSync(path.dirname(main), { recursive: true });
  fs.writeFileSync(main, code + names);
}
