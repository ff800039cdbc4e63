// The package's main, as `npm test` has just compiled it, in a process of its own.
import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { transformSync } from 'esbuild';
import { main } from '../package.json';
import { codeBlocks } from './support/docs';
import { folderWith, readJson, ROOT } from './support/files';
import { aclEntry, healthyVpc, vpcWith } from './support/snapshots';
import { Rendered } from './support/stacks';

const MAIN = path.join(ROOT, main);
const EXAMPLE = transformSync(codeBlocks('README.md', 'ts')[0], { loader: 'ts', format: 'cjs' }).code;
const blockedVpc = () => vpcWith((vpc) => vpc.NetworkAcls[0].Entries.push(aclEntry('in 90 deny udp 53 0.0.0.0/0')));

function run(program: string, vpc: object = healthyVpc(), ...flags: string[]) {
  const cwd = folderWith({ 'vpc.json': vpc });
  const source = program.replaceAll('"cdk-private-eks"', JSON.stringify(MAIN));
  const NODE_PATH = module.paths.filter((folder) => fs.existsSync(folder)).join(path.delimiter);
  const env = { ...process.env, CDK_OUTDIR: 'cdk.out', NODE_PATH };
  const { status, stdout, stderr } = spawnSync(process.execPath, [...flags, '-e', source], {
    cwd,
    env,
    encoding: 'utf8',
  });
  return { cwd, status, stdout, stderr };
}

test("each class has its own name, and jsii's mark", () => {
  const { stdout } = run(`
    const classes = Object.entries(require("cdk-private-eks")).filter(([, value]) => typeof value === 'function');
    console.log(JSON.stringify(classes.map(([key, own]) => [key, own.name, own[Symbol.for('jsii.rtti')].fqn])));`);
  const classes = JSON.parse(stdout);
  expect(classes.length).toBeGreaterThanOrEqual(13);
  expect(classes).toEqual(classes.map(([name]) => [name, name, `cdk-private-eks.${name}`]));
});

test("the README's example synthesizes, and a blocked flow stops it", () => {
  const { status, cwd } = run(EXAMPLE);
  expect(status).toBe(0);
  expect(new Rendered(readJson(path.join(cwd, 'cdk.out/research.template.json'))).all('EKS::Nodegroup')).toHaveLength(
    1,
  );
  expect(run(EXAMPLE, blockedVpc())).toMatchObject({ status: 1, stderr: expect.stringContaining('UDP 53') });
});

test('a stack trace names the file and the function, within the engine too', () => {
  const { stderr } = run('require("cdk-private-eks").VpcSnapshot.fromObject({})', {}, '--enable-source-maps');
  expect(stderr).toMatch(/at snapshotFromObject \(.*lib.readers.snapshot.read\.ts:\d+/);
  expect(stderr).toMatch(/at VpcSnapshot\.fromObject \(.*constructs.nag.vpc-snapshot\.js:\d+/);
});

test('two copies of the library in one app share their snapshots, and report a fault once', () => {
  const secondCopy = `
    for (const file of Object.keys(require.cache)) if (file.startsWith(${JSON.stringify(path.dirname(MAIN))})) delete require.cache[file];
    const copy = require("cdk-private-eks");
    new copy.ExistingNetwork(stack, 'Second', { vpc: network.vpc, privateSubnetIds: ['subnet-0a000000000000002'] });
    const { violations } = new copy.PrivateEksChecks(stack).validateScope(stack);
    console.log(JSON.stringify([network instanceof copy.ExistingNetwork, violations.map(({ ruleName }) => ruleName)]));`;
  const { stdout, stderr } = run(EXAMPLE + secondCopy, blockedVpc());
  expect(JSON.parse(stdout)).toEqual([false, ['network-acl-blocks']]);
  expect(stderr.match(/Acknowledge with 'PrivateEks::network-acl-blocks'/g)).toHaveLength(1);
});

test("a plain cluster loads no rarer feature, and none of the engine's files but its bundle", () => {
  const { stdout } = run(`${EXAMPLE}; process.on('exit', () => console.log(Object.keys(require.cache).join('\\n')));`);
  expect(stdout).toMatch(/dist.engine\.js/);
  expect(stdout).not.toMatch(/dist.(base.text|catalog|model)|fargate\.js|auto-mode\.js|cluster-link\.js|ipaddr\.js/);
});
