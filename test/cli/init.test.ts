import * as fs from 'node:fs';
import * as path from 'node:path';
import { readConfig } from '../../lib/config/read';
import { version } from '../../package.json';
import { cli, cliAsking } from '../support/cli';
import { ADMIN } from '../support/configs';
import { callerIdentity, failure, fields, withFakeAws } from '../support/fake-aws';
import { fileWith, folderWith, readJson, ROOT } from '../support/files';
import {
  ACCOUNT,
  adding,
  EDGE,
  egress,
  group,
  healthyVpc,
  internetGateway,
  NAT,
  PRIVATE_A,
  PRIVATE_B,
  route,
  subnet,
  TABLE_A,
  tableOf,
  VGW,
  VPC,
  vpcWith,
} from '../support/snapshots';

async function init(snapshot, args = ['--admin', ADMIN], ask?, dir = folderWith()) {
  const result = await cliAsking(ask, 'init', '--snapshot', fileWith('given.json', snapshot), '--dir', dir, ...args);
  const { code, out, err } = result;
  return {
    code,
    out,
    err,
    dir,
    config: code < 2 ? readConfig(path.join(dir, 'cluster.yaml')).config : (undefined as any),
  };
}

test('it shows the subnets, writes a project that passes, and prints the next commands', async () => {
  const { code, out, config, dir } = await init(healthyVpc());
  expect(code).toBe(0);
  expect(out).toMatch(new RegExp(`${EDGE} +edge +eu-west-1a +10.40.0.0/27 +26 +${VGW} +public\n`));
  expect(out).toMatch(new RegExp(`${PRIVATE_B} .* 507 +${NAT} +private\n`));
  expect(out).toMatch(/0 errors, 0 warnings[^]*npm install[^]*npx cdk deploy/);
  expect(config).toMatchObject({
    account: ACCOUNT,
    admins: [ADMIN],
    network: { vpcId: VPC, privateSubnetIds: [PRIVATE_A, PRIVATE_B], publicSubnetIds: [EDGE] },
  });
  expect(readJson(path.join(dir, 'package.json')).dependencies).toMatchObject({
    // A release runs these tests with its version set.
    'cdk-private-eks': version === '0.0.0' ? `file:${ROOT}` : `^${version}`,
    '@aws-cdk/lambda-layer-kubectl-v36': '^2.0.0',
  });
  expect(fs.readFileSync(path.join(dir, 'cluster.yaml'), 'utf8')).toMatch(
    /^# yaml-language-server: \$schema=.*cluster.schema.json\n/,
  );
});

test('its commented settings work once they are uncommented', async () => {
  const file = path.join((await init(healthyVpc())).dir, 'cluster.yaml');
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(/^# (api:|loadBalancer:| {2})/gm, '$1'));
  expect(readConfig(file).config.loadBalancer?.privateIps).toEqual(['10.40.0.4']);
  expect((await cli('check', file)).code).toBe(0);
});

test.each([
  ['an internet gateway', [internetGateway], [PRIVATE_A, PRIVATE_B], [EDGE]],
  ['no way out', [egress()], [PRIVATE_A, PRIVATE_B], [EDGE]],
  [
    'a larger subnet with no way out',
    [adding('Subnets', subnet('subnet-0d', 'data', '10.40.8.0/22', 'a'))],
    [PRIVATE_A, PRIVATE_B],
    [EDGE],
  ],
  [
    'a tiny subnet in a third zone',
    [adding('Subnets', subnet('subnet-0d', 'attachment', '10.40.1.0/28', 'c'))],
    [PRIVATE_A, PRIVATE_B],
    [EDGE],
  ],
  [
    'a zone that EKS refuses',
    [adding('Subnets', subnet('subnet-0d', 'refused', '10.40.6.0/23', 'c', { AvailabilityZoneId: 'use1-az3' }))],
    [PRIVATE_A, PRIVATE_B],
    [EDGE],
  ],
  [
    'everything behind a transit gateway',
    [egress('tgw-1'), (vpc) => ((vpc.NatGateways = []), (vpc.RouteTables[0].Routes[1] = route('0.0.0.0/0', 'tgw-1')))],
    [PRIVATE_A, PRIVATE_B],
    [],
  ],
])('with %s it proposes subnets by their routes', async (_name, changes, privateSubnetIds, publicSubnetIds) => {
  expect((await init(vpcWith(...changes))).config.network).toMatchObject({ privateSubnetIds, publicSubnetIds });
});

test('the service range avoids whatever the snapshot mentions', async () => {
  const snapshot = vpcWith(
    (vpc) => tableOf(vpc, TABLE_A).Routes.push(route('172.20.4.0/24', 'tgw-1')),
    adding('SecurityGroups', group('sg-1', ['tcp 22 172.21.0.9/32'])),
  );
  expect((await init(snapshot)).config.serviceCidr).toBe('172.22.0.0/16');
});

test("a subnet's name cannot add to the config", async () => {
  const { config, out } = await init(
    vpcWith((vpc) => (vpc.Subnets[1].Tags[0].Value = 'a\ndeletionProtection: true\u001b[2J')),
  );
  expect(config.deletionProtection).toBeUndefined();
  expect(out).not.toContain('\u001b');
});

test('every answer is a flag', async () => {
  const flags = {
    name: 'lab',
    'private-subnets': `${PRIVATE_B},${PRIVATE_A}`,
    'public-subnets': 'none',
    account: '012345678901',
    'kubernetes-version': '1.35',
    'service-cidr': '172.30.0.0/16',
    'instance-type': 'm7g.xlarge',
    admin: ADMIN,
  };
  const { config } = await init(
    healthyVpc(),
    Object.entries(flags).flatMap(([flag, value]) => [`--${flag}`, value]),
    () => Promise.reject(new Error('It asked')),
  );
  expect(config).toMatchObject({
    name: 'lab',
    account: '012345678901',
    version: '1.35',
    serviceCidr: '172.30.0.0/16',
    network: { privateSubnetIds: [PRIVATE_B, PRIVATE_A], publicSubnetIds: [] },
    nodeGroups: { general: { instanceTypes: ['m7g.xlarge'] } },
    endpoints: { create: false },
  });
});

test('on a terminal it asks, takes Enter for the proposal, and asks again after a bad answer', async () => {
  const typed = [PRIVATE_A, '', '', 'my cluster', 'lab'];
  const { config, err } = await init(healthyVpc(), undefined, async () => typed.shift() ?? '');
  expect(config).toMatchObject({ name: 'lab', network: { privateSubnetIds: [PRIVATE_A, PRIVATE_B] } });
  expect(err).toMatch(/at least two zones[^]*"my cluster" is not a name/);
});

test.each([
  ['giving up at a prompt', undefined, async () => undefined, /Nothing was written/],
  [
    'a subnet of another VPC',
    ['--admin', ADMIN, '--public-subnets', 'subnet-9'],
    undefined,
    /--public-subnets: subnet-9 is not a subnet/,
  ],
  ['a bad admin', ['--admin', 'me'], undefined, /--admin: "me" is not/],
])('%s writes nothing', async (_name, args, ask, message) => {
  const { code, err, dir } = await init(healthyVpc(), args, ask);
  expect({ code, err, files: fs.readdirSync(dir) }).toEqual({
    code: 2,
    err: expect.stringMatching(message),
    files: [],
  });
});

test('it overwrites nothing unless told to', async () => {
  const dir = folderWith({ 'package.json': { mine: true }, '.gitignore': 'mine' });
  expect(await init(healthyVpc(), undefined, undefined, dir)).toMatchObject({
    code: 2,
    err: expect.stringMatching(/package.json would be overwritten.*--force/),
  });
  expect(fs.readdirSync(dir)).toEqual(['.gitignore', 'package.json']);

  expect((await init(healthyVpc(), ['--admin', ADMIN, '--force'], undefined, dir)).code).toBe(0);
  expect(fs.readFileSync(path.join(dir, '.gitignore'), 'utf8')).toBe('mine');
});

test('it exits 1, with the project written, when the preflight finds an error', async () => {
  const { code, out, config } = await init(vpcWith((vpc) => (vpc.VpcAttributes[0].EnableDnsHostnames.Value = false)));
  expect([code, config.name]).toEqual([1, 'private-eks']);
  expect(out).toContain('modify-vpc-attribute');
});

describe('the caller', () => {
  const session = callerIdentity(`arn:aws:sts::${ACCOUNT}:assumed-role/AWSReservedSSO_Admin_0123/alice`);

  test("is proposed as admin, by the role's real ARN", async () => {
    const Arn = `arn:aws:iam::${ACCOUNT}:role/aws-reserved/sso.amazonaws.com/eu-west-1/AWSReservedSSO_Admin_0123`;
    const GetRole = ({ RoleName }) =>
      RoleName === 'AWSReservedSSO_Admin_0123'
        ? `<GetRoleResult><Role>${fields({ Arn })}</Role></GetRoleResult>`
        : undefined;
    const { config } = await withFakeAws({ GetCallerIdentity: session, GetRole }, () => init(healthyVpc(), []));
    expect(config.admins).toEqual([Arn]);
  });

  test('is not guessed at when IAM will not say', async () => {
    const result = await withFakeAws({ GetCallerIdentity: session, GetRole: failure(403, 'AccessDenied') }, () =>
      init(healthyVpc(), []),
    );
    expect(result).toMatchObject({ code: 2, err: expect.stringMatching(/Denied: iam:GetRole[^]*Give --admin/) });
  });
});
