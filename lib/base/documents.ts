import { isJson, parseJson } from './files';

/** Parses JSON, or YAML with CloudFormation's short tags. */
export function parseDocument(file: string, text: string): unknown {
  if (isJson(file, text)) return parseJson(file, text);
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- a synth never needs the YAML parser
  const { parseTaggedYaml } = require('./parsers/tagged-yaml') as typeof import('./parsers/tagged-yaml');
  return parseTaggedYaml(file, text);
}
