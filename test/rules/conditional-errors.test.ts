import { fileWith } from '../support/files';
import { aclEntry } from '../support/snapshots';
import {
  checkPath,
  cluster,
  connectedVpc,
  judge,
  launchedWith,
  nodes,
  ref,
  securityGroup,
  template,
  verdicts,
} from '../support/templates';

const SECTIONS = {
  Parameters: { Gpu: { Type: 'String' } },
  Conditions: { WantsGpu: { 'Fn::Equals': [ref('Gpu'), 'yes'] } },
};
const conditional = (resources) =>
  Object.fromEntries(Object.entries<any>(resources).map(([id, body]) => [id, { ...body, Condition: 'WantsGpu' }]));
const faults = (report) => verdicts(report).filter((own) => !own.startsWith('info'));
const oversized = (name) => nodes({ ScalingConfig: { MinSize: 3, MaxSize: 1 } }, name);
const withOversized = template(conditional(oversized('Gpus')), SECTIONS);

test('a fault of a resource that may not be created is a warning that names the parameter', () => {
  const report = judge(withOversized);
  expect(faults(report)).toEqual(['warning node-group-refused']);
  expect(report.findings[0].message).toMatch(/depends on the condition WantsGpu.*--parameters Gpu=VALUE/);
});

describe('from the command line', () => {
  const check = (...args) =>
    checkPath(fileWith('a.json', withOversized), '--snapshot', fileWith('vpc.json', connectedVpc()), ...args);

  test.each([
    ['Gpu=yes', ['error node-group-refused']],
    ['Gpu=no', []],
  ])('%s settles it', async (pair, expected) => expect(faults(await check('--parameters', pair))).toEqual(expected));

  test('it is a warning in an update too', async () => {
    expect(faults(await check('--previous', fileWith('old.json', withOversized)))).toEqual([
      'warning node-group-refused',
    ]);
  });
});

test('the same fault of a certain resource stays an error', () => {
  const report = judge(template({ ...conditional(oversized('Gpus')), ...oversized('Nodes') }, SECTIONS));
  expect(report.findings.map(({ severity, resources }) => [severity, ...resources]).slice(0, 2)).toEqual([
    ['error', 'Nodes'],
    ['warning', 'Gpus'],
  ]);
});

test('a block of only such nodes is a warning', () => {
  const { Launch, Nodes: Gpus } = launchedWith({ SecurityGroupIds: [ref('Own')] });
  const resources = { Own: securityGroup(), Launch, Gpus };
  const severities = (own) => new Set(faults(judge(template(own, SECTIONS))).map((text) => text.split(' ')[0]));
  expect(severities(resources)).toContain('error');
  expect(severities({ ...resources, ...conditional({ Gpus }) })).toEqual(new Set(['warning']));
});

test('one block of both kinds of nodes stays an error', () => {
  const vpc = connectedVpc((own) =>
    own.NetworkAcls.forEach(({ Entries }) => Entries.push(aclEntry('in 1 deny udp 53 0.0.0.0/0'))),
  );
  const { findings } = judge(template(conditional(nodes({}, 'Gpus')), SECTIONS), vpc);
  expect(findings[0]).toMatchObject({
    severity: 'error',
    id: 'network-acl-blocks',
    resources: expect.arrayContaining(['Nodes', 'Gpus']),
  });
});

test("the cluster's own condition is taken to hold", () => {
  const report = judge(template(conditional({ ...cluster(), ...oversized('Nodes') }), SECTIONS));
  expect(faults(report)).toEqual(['error node-group-refused']);
});
