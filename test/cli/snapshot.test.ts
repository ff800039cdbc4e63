import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { parseRanges } from '../../lib/base/addresses';
import { readSnapshot } from '../../lib/readers/snapshot/read';
import { regionalFacts } from '../../lib/readers/snapshot/regional';
import { OWN_KEYS } from '../../lib/readers/snapshot/schema';
import { cli } from '../support/cli';
import { codeBlocks } from '../support/docs';
import { callerIdentity, failure, fields, items, subnetItem, withFakeAws } from '../support/fake-aws';
import { fileWith, folderWith, readJson } from '../support/files';
import { serve } from '../support/server';
import { adding, group, REGION, VPC, vpcWith } from '../support/snapshots';

const snapshot = (...args) => cli('snapshot', '--vpc-id', VPC, ...args);
const take = (answers = {}, ...args) => withFakeAws(answers, () => snapshot(...args));
const usingList = {
  DescribeSecurityGroups: items(
    'securityGroupInfo',
    fields({ groupId: 'sg-1' }) +
      items('ipPermissions', fields({ ipProtocol: '-1' }) + items('prefixListIds', fields({ prefixListId: 'pl-1' }))),
  ),
  GetManagedPrefixListEntries: ({ NextToken }) =>
    NextToken
      ? items('entrySet', fields({ cidr: '10.2.0.0/16' }))
      : items('entrySet', fields({ cidr: '10.1.0.0/16' })) + fields({ nextToken: 'more' }),
  DescribeManagedPrefixLists: (call) =>
    items('prefixListSet', fields({ prefixListId: call['PrefixListId.1'], maxEntries: 40 })),
};
const LIST = { PrefixListId: 'pl-1', Cidrs: ['10.1.0.0/16', '10.2.0.0/16'] };

test('it captures every key of a VPC that leads nowhere, with progress on standard error', async () => {
  const { code, json, err } = await take();
  expect(code).toBe(0);
  expect(Object.keys(json)).toEqual([
    'SnapshotVersion',
    'Region',
    'TakenFor',
    ...OWN_KEYS,
    'VpcBlockPublicAccessOptions',
    'VpcBlockPublicAccessExclusions',
    'HostedZoneSummaries',
    'ResolverRules',
    'ResolverRuleAssociations',
  ]);
  expect(err).toContain('Subnets: 2');
});

test('its calls are narrowed to the VPC, where AWS can narrow them', async () => {
  const calls = await withFakeAws(usingList, async (made) => (await snapshot()) && made);
  const unfiltered = calls
    .filter((call) => !/vpc-0a1b|dopt-1|pl-1|eu-west-1a/.test(JSON.stringify(call)))
    .map(({ Action }) => Action);
  expect(unfiltered.sort()).toEqual([
    'DescribeInstanceTypes',
    'DescribePrefixLists',
    'DescribeVpcBlockPublicAccessExclusions',
    'DescribeVpcBlockPublicAccessOptions',
    'DescribeVpcEndpointServices',
    'GetCallerIdentity',
    'ListResolverRules',
  ]);
});

test('it follows every page, empty ones too, and reads the prefix lists that rules use', async () => {
  const pages = {
    first: items('subnetSet', subnetItem('subnet-0b', '10.40.4.0/24', 'b')) + fields({ nextToken: 'empty' }),
    empty: items('subnetSet') + fields({ nextToken: 'last' }),
    last: items('subnetSet', subnetItem('subnet-0a', '10.40.2.0/24', 'a')),
  };
  const { json } = await take({ ...usingList, DescribeSubnets: ({ NextToken = 'first' }) => pages[NextToken] });
  expect(json.Subnets.map(({ SubnetId }) => SubnetId)).toEqual(['subnet-0a', 'subnet-0b']);
  expect(json.PrefixLists).toEqual([{ ...LIST, MaxEntries: 40 }]);
});

test("without leave to read a prefix list's size, it keeps the entries and names the permission", async () => {
  const { code, json, err } = await take({
    ...usingList,
    DescribeManagedPrefixLists: failure(403, 'UnauthorizedOperation'),
  });
  expect([code, json.PrefixLists]).toEqual([0, [LIST]]);
  expect(err).toContain('Denied: ec2:DescribeManagedPrefixLists');
});

test('a prefix list that is deleted between two calls does not stop it', async () => {
  const { code, json } = await take({
    ...usingList,
    DescribeManagedPrefixLists: failure(400, 'InvalidPrefixListID.NotFound'),
  });
  expect([code, json.PrefixLists]).toEqual([0, [LIST]]);
});

test("it keeps a subnet's DNS64, and a regional NAT gateway's route table", async () => {
  const { json } = await take({
    DescribeSubnets: items('subnetSet', subnetItem('subnet-0a', '10.40.2.0/24', 'a', fields({ enableDns64: true }))),
    DescribeNatGateways: items(
      'natGatewaySet',
      fields({ natGatewayId: 'nat-1', vpcId: VPC, availabilityMode: 'regional', routeTableId: 'rtb-1' }),
    ),
  });
  expect(json).toMatchObject({ Subnets: [{ EnableDns64: true }], NatGateways: [{ RouteTableId: 'rtb-1' }] });
});

test.each([
  ['with', `echo '{"PrefixLists": [{"PrefixListId": "pl-1", "PrefixListName": "offices", "MaxEntries": 40}]}'`, 40],
  ['without', 'return 254', undefined],
])("the docs' commands make a folder that can be read, %s leave to read a list's size", (_how, answer, maxEntries) => {
  const vpc = vpcWith(adding('SecurityGroups', group('sg-1', ['all - pl-1'])));
  const { SecurityGroups, ...rest } = vpc;
  const aws = `aws() { case $2 in
    describe-vpcs) echo "$REST";;
    describe-security-groups) echo "$GROUPS_JSON";;
    get-managed-prefix-list-entries) echo '${JSON.stringify({ PrefixLists: [LIST] })}';;
    describe-managed-prefix-lists) ${answer};;
    list-*) return 254;;
    *) echo '{"Subnets": []}';;
  esac; }`;
  const cwd = folderWith();
  const env = { PATH: process.env.PATH, REST: JSON.stringify(rest), GROUPS_JSON: JSON.stringify({ SecurityGroups }) };
  execFileSync('bash', ['--norc', '-c', `${aws}\n${codeBlocks('docs/snapshots.md', 'sh').at(-1)}`], { cwd, env });
  const list = regionalFacts(readSnapshot(cwd), REGION).prefixLists.get('pl-1');
  expect(list).toMatchObject({ maxEntries, service: undefined, ranges: parseRanges(...LIST.Cidrs) });
});

test('it retries throttling', async () => {
  let refusals = 2;
  const { json } = await take({
    DescribeRouteTables: () => (refusals-- > 0 ? failure(503, 'RequestLimitExceeded') : undefined),
  });
  expect([json.RouteTables, refusals]).toEqual([[], -1]);
});

test('a denied call leaves its key out, even after a first page, and names the permission', async () => {
  const { code, json, err } = await take({
    DescribeVpcs: failure(403, 'UnauthorizedOperation'),
    DescribeNetworkAcls: ({ NextToken }) =>
      NextToken ? failure(403, 'UnauthorizedOperation') : items('networkAclSet') + fields({ nextToken: 'more' }),
  });
  expect(code).toBe(0);
  expect(OWN_KEYS.filter((key) => !json[key])).toEqual(['Vpcs', 'DhcpOptions', 'NetworkAcls']);
  expect(err).toMatch(/Denied: ec2:DescribeVpcs[^]*Denied: ec2:DescribeNetworkAcls/);
});

test("in a shared VPC, what only the owner can see is unknown and not 'none'", async () => {
  const { json, err } = await take({ GetCallerIdentity: callerIdentity('arn:aws:iam::210987654321:user/alice') });
  expect([json.VpcEndpoints, json.NatGateways]).toEqual([undefined, undefined]);
  expect(err).toContain('Account 123456789012 owns this VPC');
});

test('it holds no tag or description that the checks do not read', async () => {
  const tagSet = (values) => items('tagSet', ...Object.entries(values).map(([key, value]) => fields({ key, value })));
  const { out, json } = await take({
    DescribeSubnets: items(
      'subnetSet',
      subnetItem('subnet-0a', '10.40.2.0/24', 'a', tagSet({ Name: 'a', Contact: 'secret' })),
    ),
    DescribeNetworkInterfaces: items(
      'networkInterfaceSet',
      fields({ networkInterfaceId: 'eni-1', subnetId: 'subnet-0a', description: 'secret', macAddress: 'secret' }) +
        tagSet({ Name: 'secret' }),
    ),
  });
  expect(out).not.toContain('secret');
  expect(json.Subnets[0].Tags).toEqual([{ Key: 'Name', Value: 'a' }]);
});

test("it holds the interfaces that an account's setting hides", async () => {
  const hidden = fields({ networkInterfaceId: 'eni-auto', subnetId: 'subnet-0a' });
  const { json } = await take({
    DescribeNetworkInterfaces: ({ IncludeManagedResources }) =>
      items('networkInterfaceSet', ...(IncludeManagedResources === 'true' ? [hidden] : [])),
  });
  expect(json.NetworkInterfaces).toMatchObject([{ NetworkInterfaceId: 'eni-auto' }]);
});

test('it goes through the proxy that the environment names', async () => {
  const seen: string[] = [];
  const proxy = await serve(({ url }) => (seen.push(url), failure(401, 'AuthFailure')));
  await withFakeAws({}, async (calls, url) => {
    Object.assign(process.env, {
      http_proxy: proxy.url,
      no_proxy: 'example.invalid',
      npm_config_no_proxy: 'example.invalid',
      npm_config_http_proxy: proxy.url,
    });
    await snapshot();
    expect([seen[0], calls]).toEqual([`${url}/`, []]);
  });
  await proxy.close();
});

describe('a failure exits 2 with its cause, and leaves the earlier snapshot whole', () => {
  const denied = failure(403, 'UnauthorizedOperation');

  test.each([
    [
      'an unknown VPC',
      { DescribeVpcs: items('vpcSet'), DescribeSubnets: items('subnetSet') },
      {},
      `There is no ${VPC} in ${REGION}`,
    ],
    ['no permission at all', { DescribeVpcs: denied, DescribeSubnets: denied }, {}, 'Nothing of'],
    [
      'expired credentials',
      { DescribeVpcs: failure(400, 'RequestExpired'), DescribeSubnets: failure(401, 'AuthFailure') },
      {},
      'No usable AWS credentials',
    ],
    ['no credentials', {}, { AWS_ACCESS_KEY_ID: '', AWS_SECRET_ACCESS_KEY: '' }, 'No usable AWS credentials'],
    ['no region', {}, { AWS_REGION: '' }, 'No region is set'],
    ['a late error', { DescribeNatGateways: failure(400, 'InvalidFilter') }, {}, 'ec2:DescribeNatGateways failed'],
    ["a proxy's page", { DescribeVpcs: [200, '<html><body>Sign in</body></html>'] }, {}, "is not AWS's (HTTP 200"],
    ['an empty reply', { DescribeSubnets: [200, ''] }, {}, "is not AWS's"],
    ["a proxy's refusal", { ListHostedZonesByVPC: [403, 'Blocked by policy'] }, {}, "is not AWS's (HTTP 403"],
    ['a page in place of JSON', { ListResolverRules: [200, '<html></html>'] }, {}, "is not AWS's"],
    [
      'an error past the edge',
      { ListHostedZonesByVPC: failure(400, 'InvalidInput') },
      {},
      'ListHostedZonesByVPC failed',
    ],
    ['pages without end', { DescribeSubnets: fields({ nextToken: 'same' }) }, {}, 'same page token twice'],
  ])('%s', async (_name, answers: any, env, message) => {
    const file = fileWith('vpc.json', { earlier: true });
    const { code, err } = await withFakeAws(answers, () => (Object.assign(process.env, env), snapshot('--out', file)));
    expect({ code, last: err.trimEnd().split('\n').at(-1) }).toEqual({
      code: 2,
      last: expect.stringContaining(message),
    });
    expect([readJson(file), fs.readdirSync(path.dirname(file))]).toEqual([{ earlier: true }, ['vpc.json']]);
  });

  test('an unreachable service', async () => {
    const result = await withFakeAws({}, async () => {
      // The fake listens by now, so it cannot be given the port that this frees.
      const closed = await serve(() => '');
      await closed.close();
      Object.assign(process.env, { AWS_ENDPOINT_URL: closed.url, AWS_MAX_ATTEMPTS: '1' });
      return snapshot();
    });
    expect(result).toMatchObject({ code: 2, err: expect.stringContaining(`Cannot reach AWS in ${REGION}`) });
  });
});

test('--out replaces the file with the same text that standard output gets', async () => {
  const file = fileWith('vpc.json', 'earlier');
  expect(await take({}, '--out', file)).toMatchObject({ code: 0, out: '' });
  expect(fs.readFileSync(file, 'utf8')).toBe((await take()).out);
});
