import { CST, Document, isMap, isScalar, LineCounter, Parser, parseAllDocuments, parseDocument, visit } from 'yaml';
import { unique } from '../collections';
import { MAX_DEPTH, nestedTooDeeply } from '../files';
import { InputError, messageOf } from '../input-error';

const NO_BREAK_SPACE = 'this line has a no-break space (U+00A0), as text from a web page can. Type a plain space.';

/** What is easily pasted in, and which the parser reports as something else. */
const PASTED: readonly (readonly [RegExp, string])[] = [
  [/^[ -]*([^\s#]+:)?\u00a0/, NO_BREAK_SPACE],
  [/^ *\t\s*[^\s#]/, 'this line is indented with a tab. Use spaces.'],
  [/^```/, 'this line is a Markdown code fence. Remove it, and the one that closes it.'],
];

export interface YamlFile {
  readonly document: Document.Parsed;
  lineAt(offset: number): number;
}

/** Parses one YAML document, and reports every syntax error with its line. */
export function parseYaml(file: string, source: string, options: { uniqueKeys?: boolean } = {}): YamlFile {
  const { documents, lineAt } = parseYamlDocuments(file, source, options, 1);
  return { document: documents[0] ?? parseDocument(''), lineAt };
}

/** Parses the documents that are not blank. */
export function parseYamlDocuments(file: string, source: string, { uniqueKeys = true } = {}, most = Infinity) {
  // YAML takes a lone CR for a line break, and the parser does not.
  const text = source.replace(/\r(?!\n)/g, '\n');
  refuseDeepYaml(file, text);
  const lineCounter = new LineCounter();
  const all = parseAllDocuments(text, { lineCounter, uniqueKeys, merge: true, prettyErrors: false, logLevel: 'error' });
  const documents: Document.Parsed[] = all.filter((own) => !isBlank(own));
  const lineAt = (offset: number) => lineCounter.linePos(offset).line;
  for (const document of documents.slice(0, most)) refuseFaults(file, text, { document, lineAt });
  if (documents.length > most) {
    throw new InputError(
      `${file}:${lineAt(documents[most].range[0])}: holds multiple documents, and only one can be read. Give each a file of its own.`,
    );
  }
  return { documents, lineAt };
}

function refuseFaults(file: string, text: string, { document, lineAt }: YamlFile): void {
  if (document.errors.length > 0) {
    const faults = document.errors.map(({ pos, code, message }) => {
      const key = code === 'DUPLICATE_KEY' ? ` Remove one "${/^[^:\n]*/.exec(text.slice(pos[0]))?.[0]}".` : '';
      return `${file}:${lineAt(pos[0])}: not valid YAML: ${message}.${key}`;
    });
    throw new InputError(unique([...pasteFaults(file, text, document), ...faults]).join('\n'));
  }
  // Indented so, a key is valid YAML, and lands in the wrong map.
  if (text.includes('\u00a0')) {
    visit(document, {
      Pair(_, { key }) {
        if (isScalar(key) && key.type === 'PLAIN' && key.source?.startsWith('\u00a0'))
          throw new InputError(`${file}:${lineAt(key.range?.[0] ?? 0)}: ${NO_BREAK_SPACE}`);
      },
    });
  }
}

function pasteFaults(file: string, text: string, document: Document): string[] {
  // A script or a block of text may hold any of them.
  let outside = text;
  visit(document, {
    Scalar(_, { type, range }) {
      if (!range || !type?.startsWith('BLOCK')) return;
      const [start, end] = range;
      outside = outside.slice(0, start) + text.slice(start, end).replace(/[^\n]/g, ' ') + outside.slice(end);
    },
  });
  const lines = outside.split('\n');
  return PASTED.flatMap(([pattern, fault]) => {
    const index = lines.findIndex((line) => pattern.test(line));
    return index < 0 ? [] : `${file}:${index + 1}: ${fault}`;
  });
}

/** Such as the document that a closing `---` begins. */
function isBlank({ contents, errors }: Document.Parsed): boolean {
  return (
    errors.length === 0 &&
    (contents === null || (isScalar(contents) && contents.source === '' && contents.value === null))
  );
}

export function yamlValue(file: string, document: Document): unknown {
  try {
    return document.toJS({ maxAliasCount: 1000 });
  } catch (error) {
    throw new InputError(`${file}: its aliases cannot be expanded (${messageOf(error)}). Write the values out.`);
  }
}

// The parser recurses, so depth is checked on its token stream before it builds anything.
function refuseDeepYaml(file: string, text: string): void {
  const check = (token: CST.Token | null | undefined, depth: number): void => {
    if (token?.type === 'document') return check(token.value, depth);
    if (!CST.isCollection(token)) return;
    if (depth >= MAX_DEPTH) throw nestedTooDeeply(file);
    for (const { key, value } of token.items) {
      check(key, depth + 1);
      check(value, depth + 1);
    }
  };
  try {
    for (const token of new Parser().parse(text)) check(token, 0);
  } catch (error) {
    throw error instanceof RangeError ? nestedTooDeeply(file) : error;
  }
}

/** Where the last key of the path is written. */
export function offsetOfKey(document: Document, path: readonly (string | number)[]): number | undefined {
  const parent = document.getIn(path.slice(0, -1), true);
  const keys = isMap(parent) ? parent.items.map(({ key }) => key) : [];
  return keys
    .filter(isScalar)
    .reverse()
    .find(({ value }) => String(value) === path.at(-1))?.range?.[0];
}
