import { Token } from 'aws-cdk-lib';
import { messageOf, Settings } from '../../engine';

/* eslint-disable @typescript-eslint/no-require-imports -- most nodes have no user data, and these are slow to load */
const yaml = () => require('yaml') as typeof import('yaml');
const toml = () => require('smol-toml') as typeof import('smol-toml', { with: { 'resolution-mode': 'import' } });
/* eslint-enable @typescript-eslint/no-require-imports */

export interface MimePart {
  readonly type: string;
  readonly body: string;
}

export function toMultipart(parts: readonly MimePart[]): string {
  let boundary = 'BOUNDARY';
  while (parts.some(({ body }) => body.includes(`--${boundary}`))) boundary += 'X';
  return [
    'MIME-Version: 1.0',
    `Content-Type: multipart/mixed; boundary="${boundary}"`,
    '',
    ...parts.flatMap(({ type, body }) => [`--${boundary}`, `Content-Type: ${type}`, '', body]),
    `--${boundary}--`,
    '',
  ].join('\n');
}

/** nodeadm reads YAML 1.1, in which a bare "yes" is not text. Nor need a deploy-time value be, unless it is quoted. */
export function toYaml(value: Settings): string {
  const { Document, visit } = yaml();
  const document = new Document(value, { compat: 'yaml-1.1' });
  visit(document, {
    Scalar(_key, node) {
      if (Token.isUnresolved(node.value)) node.type = 'QUOTE_DOUBLE';
    },
  });
  return document.toString({ lineWidth: 0 });
}

export function toToml(settings: Settings): string {
  return toml().stringify(settings);
}

/** The settings, or else what is wrong with the text. */
export function parseToml(text: string): Settings | string {
  try {
    return toml().parse(text);
  } catch (error) {
    return messageOf(error).split('\n')[0];
  }
}
