import { findNodeAtLocation, parseTree } from 'jsonc-parser';
import { isJson } from '../files';

type Locator = (path: readonly (string | number)[]) => number | undefined;

/** Finds where a path is written in a JSON or YAML text. */
export function offsetsIn(file: string, text: string): Locator {
  return isJson(file, text) ? jsonOffsets(text) : yamlOffsets(file, text);
}

function jsonOffsets(text: string): Locator {
  const tree = parseTree(text);
  return (path) => {
    const node = tree && findNodeAtLocation(tree, [...path]);
    return (node?.parent?.type === 'property' ? node.parent : node)?.offset;
  };
}

function yamlOffsets(file: string, text: string): Locator {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- a synth never needs the YAML parser
  const { offsetOfKey, parseYaml } = require('./yaml') as typeof import('./yaml');
  const { document } = parseYaml(file, text, { uniqueKeys: false });
  return (path) => offsetOfKey(document, path);
}
