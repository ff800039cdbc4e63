// Helm's values files, read as Helm reads them.
import { Document, isCollection, isNode, Scalar, visit } from 'yaml';
import { MEBIBYTE, readText, refuseDeepNesting } from '../../base/files';
import { InputError } from '../../base/input-error';
import { mergeSettings, Settings } from '../../base/settings';
import { isRecord } from '../../base/value';
import { parseYamlDocuments, yamlValue } from '../../base/parsers/yaml';

const TRUE = /^(y|Y|yes|Yes|YES|on|On|ON)$/;
const FALSE = /^(n|N|no|No|NO|off|Off|OFF)$/;
const OCTAL = /^0[0-7]+$/;
const NUMBER = /^(0x[\da-f]+|0o[0-7]+|0b[01]+|\d+(\.\d*)?(e[-+]?\d+)?)$/i;

/** Two at a time, so that a null between two maps clears the first. Nulls stay, to remove the chart's defaults. */
export function mergeValues(layers: readonly Settings[]): Settings {
  return layers.reduce((merged, layer) => mergeSettings(merged, layer), {});
}

/** A file may be empty, repeat a key or hold several documents. */
export function readValuesFile(file: string): Settings {
  const text = readText(file, MEBIBYTE, { mayBeEmpty: true });
  const { documents, lineAt } = parseYamlDocuments(file, text, { uniqueKeys: false });
  const fault = (node: unknown, message: string) =>
    new InputError(`${file}:${lineAt((isNode(node) && node.range?.[0]) || 0)}: ${message}`);

  const valuesOf = (document: Document): Settings => {
    visit(document, {
      Pair(_, { key }) {
        if (isCollection(key)) throw fault(key, 'a key is a map or a list, as {{ … }} is to YAML. Put it in quotes.');
      },
      Scalar(_, scalar) {
        scalar.value = helmsValueOf(scalar);
        if (typeof scalar.value === 'number' && !Number.isFinite(scalar.value))
          throw fault(scalar, `${scalar.source} is not a number that Helm can hold. Put it in quotes.`);
      },
    });
    const values = yamlValue(file, document) ?? {};
    refuseDeepNesting(file, values);
    if (!isRecord(values)) throw fault(document.contents, 'not a map of values. Write them as "key: value".');
    return values;
  };
  return mergeValues(documents.map(valuesOf));
}

/** Helm has the booleans and integers of YAML 1.1, and neither its dates nor its numbers in base 60. */
function helmsValueOf({ type, tag, source = '', value }: Scalar): unknown {
  if (value instanceof Date) return source;
  if (Buffer.isBuffer(value)) return value.toString();
  if (type !== 'PLAIN' || tag) return value;
  if (TRUE.test(source)) return true;
  if (FALSE.test(source)) return false;
  const digits = /^[-+]?(\d.*)$/.exec(source)?.[1].replaceAll('_', '') ?? '';
  const size = OCTAL.test(digits) ? parseInt(digits, 8) : NUMBER.test(digits) ? Number(digits) : undefined;
  if (size === undefined) return value;
  // A commit's id such as 12e3456 is too large for a number, and stays text.
  if (!Number.isFinite(size)) return source;
  return source.startsWith('-') ? -size : size;
}
