// The command's chunks, as `npm test` has just bundled them.
import { spawnSync } from 'node:child_process';
import * as path from 'node:path';
import { stringify } from 'yaml';
import { offlineEnvironment } from '../scripts/offline';
import { cli } from './support/cli';
import { COMMAND, fileWith, folderWith, readJson, ROOT } from './support/files';

const SNAPSHOT = path.join(ROOT, 'examples/vpc.json');
const PROBE = fileWith(
  'probe.js',
  "process.on('exit', () => require('fs').writeSync(3, JSON.stringify(Object.keys(require.cache))));",
);

function built(...args: string[]) {
  const { status, stdout, output } = spawnSync(process.execPath, ['--require', PROBE, COMMAND, ...args], {
    env: { ...process.env, ...offlineEnvironment() },
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    encoding: 'utf8',
  });
  return { code: status, out: stdout, loaded: JSON.parse(String(output[3])).join('\n') };
}

const stored = (name) => () => [path.join(ROOT, `test/compat/stored/v1/${name}.yaml`)];
const out = folderWith();
const template = path.join(out, 'basic.template.json');
let ofJsonTemplate: ReturnType<typeof built>;
beforeAll(async () => {
  await cli('synth', path.join(ROOT, 'examples/basic/cluster.yaml'), '--out', out);
  ofJsonTemplate = built('check', template, '--snapshot', SNAPSHOT);
});

test.each([
  ['a config with a relay', /admin-relay\.js/, () => [path.join(ROOT, 'examples/relay/cluster.yaml')]],
  ['a config with IPv6', /ipv6-text\.js/, stored('ipv6')],
  ['a config with a proxy', /proxy\.js/, stored('proxy')],
  ['a config with Auto Mode', /auto-mode\.js/, stored('auto-mode-settings')],
  ['a config with Fargate and self-managed nodes', /fargate\.js/, stored('other-compute')],
  ['a config that publishes its attributes', /publication\.js/, stored('published')],
  [
    'a YAML template',
    /tagged-yaml\.js/,
    () => [fileWith('basic.yaml', stringify(readJson(template))), '--snapshot', SNAPSHOT],
  ],
  [
    'a Terraform plan',
    /hcl-parser\.js/,
    () => {
      const fixtures = path.join(ROOT, 'test/readers/terraform');
      return [path.join(fixtures, 'plans/healthy.json'), '--terraform-dir', path.join(fixtures, 'roots/platform')];
    },
  ],
])("%s gets the source's report, by a chunk that a JSON template does not load", async (_name, chunk, target) => {
  const args = ['check', ...target()];
  const { code, out: report } = await cli(...args);
  expect(report).toMatch(/\d+ allowed/);
  expect(built(...args)).toEqual({ code, out: report, loaded: expect.stringMatching(chunk) });
  expect(ofJsonTemplate.loaded).not.toMatch(chunk);
});

test('checking a template loads neither the CDK nor the AWS SDK', () => {
  expect(ofJsonTemplate).toMatchObject({ code: 0, loaded: expect.not.stringMatching(/aws-cdk-lib|aws-commands/) });
});
