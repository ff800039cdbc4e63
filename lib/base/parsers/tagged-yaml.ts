import { isAlias, isScalar, Node, Pair, visit, YAMLMap } from 'yaml';
import { refuseDeepNesting } from '../files';
import { parseYaml, yamlValue } from './yaml';

/** Parses YAML, with CloudFormation's short tags such as `!Ref` written out. */
export function parseTaggedYaml(file: string, text: string): unknown {
  // CloudFormation takes the last of a repeated key.
  const { document } = parseYaml(file, text, { uniqueKeys: false });
  visit(document, {
    Node(_key, node: Node) {
      // As a number, the version 1.30 would lose its zero.
      if (isScalar(node) && typeof node.value === 'number' && node.source?.includes('.')) node.value = node.source;
      const [, name] = /^!(\w+)$/.exec(node.tag ?? '') ?? [];
      if (!name || isAlias(node)) return undefined;
      node.tag = undefined;
      const call = new YAMLMap();
      [call.anchor, node.anchor] = [node.anchor, undefined];
      call.add(new Pair(name === 'Ref' || name === 'Condition' ? name : `Fn::${name}`, node));
      return call;
    },
  });
  const value = yamlValue(file, document);
  refuseDeepNesting(file, value);
  return value;
}
