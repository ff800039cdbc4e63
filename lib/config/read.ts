import * as v from 'valibot';
import { isAlias, isMap, isNode, isScalar, isSeq, Node, visit } from 'yaml';
import { uniqueBy } from '../base/collections';
import { MEBIBYTE, readText, refuseDeepNesting } from '../base/files';
import { InputError } from '../base/input-error';
import { parseYaml, YamlFile, yamlValue } from '../base/parsers/yaml';
import { ConfigFault, inconsistencies, KeyPath, valueAt } from './consistency';
import { Config, configSchema } from './schema';
import { suggest } from './suggest';
import { COMMAS } from './typed-forms';
import { isBareManifest, isPolicyDocument } from './workloads/schema';

const MAX_CONFIG_BYTES = MEBIBYTE;
const MAX_FAULTS = 100;

type Issue = v.BaseIssue<unknown>;

export interface ConfigFile<T = Config> {
  readonly file: string;
  readonly config: T;
  /** "file:line" of the first place that holds this value, or else just the file. */
  locate(value: string | undefined): string;
  /** The line of this key or, if it is absent, of the nearest above. */
  lineOf(path: KeyPath): number;
  /** Reports faults that show only once the stack is built, each with its line. */
  errorOf(faults: readonly ConfigFault[]): InputError;
}

/** Reads a config in YAML or JSON, and reports all its faults at once. */
export function readConfig(file: string): ConfigFile {
  return readChecked(file, configSchema, inconsistencies);
}

export function readChecked<T>(
  file: string,
  schema: v.GenericSchema<unknown, T>,
  faultsBetweenKeys: (config: unknown) => ConfigFault[],
): ConfigFile<T> {
  const yaml = parseYaml(file, readText(file, MAX_CONFIG_BYTES));
  const raw = yamlValue(file, yaml.document);
  refuseDeepNesting(file, raw);
  keepDigits(yaml, raw, schema);

  const result = v.safeParse(schema, raw);
  // Even a failed parse gives every value that it could tidy.
  const found = [...(result.issues ?? []).map(toFault), ...faultsBetweenKeys(result.output)];
  const faults = withoutEchoes(found.map((fault) => ({ ...fault, path: asWritten(raw, fault.path) })));
  if (!result.success || faults.length > 0) throw errorOf(file, yaml, faults);
  return {
    file,
    config: result.output,
    locate: (value) => locate(file, yaml, value),
    lineOf: (path) => yaml.lineAt(offsetOf(yaml, path)),
    errorOf: (later) => errorOf(file, yaml, later),
  };
}

function errorOf(file: string, yaml: YamlFile, faults: readonly ConfigFault[]): InputError {
  const located = faults
    .map((fault) => ({ ...fault, line: yaml.lineAt(offsetOf(yaml, fault.path, fault.value)) }))
    .sort((a, b) => a.line - b.line);
  const lines = located.map(
    ({ line, path, message }) => `${file}:${line}: ${path.length > 0 ? `${describePath(path)}: ` : ''}${message}`,
  );
  const rest = lines.length > MAX_FAULTS ? [`… and ${lines.length - MAX_FAULTS} more.`] : [];
  return new InputError([...lines.slice(0, MAX_FAULTS), ...rest].join('\n'));
}

/** Where text is wanted, `1.30` and `012345678901` mean what was typed, not the numbers that YAML makes of them. */
function keepDigits(yaml: YamlFile, raw: unknown, schema: v.GenericSchema): void {
  for (const issue of v.safeParse(schema, raw).issues ?? []) {
    if (issue.type !== 'string' || !['number', 'boolean'].includes(typeof issue.input)) continue;
    const path = asWritten(raw, pathOf(issue));
    const node = find(yaml, path).node;
    const parent = valueAt(raw, path.slice(0, -1)) as Record<string, unknown>;
    parent[path[path.length - 1]] = (isScalar(node) && node.source) || String(issue.input);
  }
}

/** The path in the file of what has this path in the clean form. */
function asWritten(raw: unknown, path: KeyPath): KeyPath {
  const descend = (above: KeyPath, key: KeyPath[number]): KeyPath => {
    const parent = valueAt(raw, above);
    if (above[0] === 'manifests' && above.length === 2 && key === 'objects' && isBareManifest(parent)) return above;
    if (typeof key !== 'number' || Array.isArray(parent)) return [...above, key];
    // A list was written as one value, or as the policy document that holds it.
    return above.at(-1) === 'statements' && isPolicyDocument(parent) ? descend([...above, 'Statement'], key) : above;
  };
  return path.reduce(descend, []);
}

function pathOf(issue: Issue): KeyPath {
  return issue.path?.map(({ key }) => key as string | number) ?? [];
}

function toFault(issue: Issue): ConfigFault & { meant?: string } {
  const path = pathOf(issue);
  if (issue.type === 'never') {
    const known = issue.message.split(' ').filter((key) => key !== '$schema');
    const meant = suggest(String(path.at(-1)), known);
    return {
      path,
      meant,
      message: `unknown key. ${meant ? `Did you mean ${meant}?` : `The keys here are ${known.join(', ')}.`}`,
    };
  }
  if (issue.input === undefined) return { path, message: 'missing. Add it.' };
  if (issue.input === null) return { path, message: `has no value. Give ${issue.message}, or remove the key.` };
  const hint = issue.input === true && issue.message === 'a map' ? ' For its defaults, write {}.' : '';
  return { path, message: `${describeValue(valueOf(issue))} is not ${issue.message}.${hint}` };
}

function valueOf(issue: Issue): unknown {
  const last = issue.path?.at(-1);
  return last?.origin === 'value' ? last.value : issue.input;
}

function describeValue(value: unknown): string {
  if (Array.isArray(value)) return value.length === 0 ? 'an empty list' : 'a list';
  if (typeof value === 'object') return 'a map';
  return typeof value === 'string'
    ? JSON.stringify(value.length > 80 ? `${value.slice(0, 80)}…` : value)
    : String(value);
}

/** One fault for each key. A misspelt key is not also reported as missing. */
function withoutEchoes(faults: readonly (ConfigFault & { meant?: string })[]): ConfigFault[] {
  const meant = new Set(
    faults.flatMap(({ path, meant: key }) => (key ? describePath([...path.slice(0, -1), key]) : [])),
  );
  const kept = faults.filter(({ path, message }) => !(message.startsWith('missing') && meant.has(describePath(path))));
  return uniqueBy(kept, ({ path }) => describePath(path));
}

function describePath(path: KeyPath): string {
  return path.map((key, index) => (typeof key === 'number' ? `[${key}]` : index === 0 ? key : `.${key}`)).join('');
}

function offsetOf(yaml: YamlFile, path: KeyPath, value?: string): number {
  const { node, offset } = find(yaml, path);
  const items = value !== undefined && isSeq(node) ? node.items.filter(isScalar) : [];
  return items.find((item) => meanings(String(item.value)).some((own) => own === value))?.range?.[0] ?? offset;
}

/** The node at a path, and the offset of its key or, if it is absent, of the nearest key above. */
function find({ document }: YamlFile, path: KeyPath): { node?: unknown; offset: number } {
  const resolved = (node: unknown) => (isAlias(node) ? node.resolve(document) : node);
  let node: unknown = document.contents;
  let offset = document.contents?.range[0] ?? 0;
  for (const key of path) {
    const pair = isMap(node)
      ? node.items.find((item) => isScalar(item.key) && String(item.key.value) === key)
      : undefined;
    const item = isSeq(node) ? node.items[Number(key)] : undefined;
    const place = pair?.key ?? item;
    if (!isNode(place)) return { offset };
    offset = place.range?.[0] ?? offset;
    node = resolved(pair ? pair.value : item);
  }
  return { node, offset };
}

function meanings(written: string): string[] {
  return [written, ...written.trim().split(COMMAS)];
}

function locate(file: string, yaml: YamlFile, value: string | undefined): string {
  let found: Node | undefined;
  visit(yaml.document, {
    Scalar(_key, node) {
      if (value === undefined || !meanings(String(node.value)).includes(value)) return undefined;
      found = node;
      return visit.BREAK;
    },
  });
  return found?.range ? `${file}:${yaml.lineAt(found.range[0])}` : file;
}
