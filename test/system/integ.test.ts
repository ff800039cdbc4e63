// The test for a real account, synthesized by its own runner and never deployed.
import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { readJson, ROOT } from '../support/files';
import { Rendered } from '../support/stacks';
import { checkPath, verdicts } from '../support/templates';

const ASSEMBLY = path.join(ROOT, 'test/integ/integ.reference.ts.snapshot');
const clear = () => fs.rmSync(ASSEMBLY, { recursive: true, force: true });

beforeAll(clear);
afterAll(clear);

test('npm run integ -- --dry-run gives a network, a cluster that passes the preflight, and both assertions', async () => {
  const { status, stdout, stderr } = spawnSync('npm', ['run', 'integ', '--', '--dry-run'], {
    cwd: ROOT,
    encoding: 'utf8',
  });
  expect({ status, printed: stdout + stderr }).toMatchObject({
    status: 0,
    printed: expect.stringContaining('1 passed'),
  });

  const templates = fs.readdirSync(ASSEMBLY).filter((name) => name.endsWith('.template.json'));
  const Resources = Object.assign({}, ...templates.map((name) => readJson(path.join(ASSEMBLY, name)).Resources));
  const all = new Rendered({ Resources });
  expect(all.all('EC2::InternetGateway')).toEqual([]);
  expect(all.props('EC2::Subnet', 'edgeSubnet1').CidrBlock).toBe('10.40.4.0/27');
  const calls = Object.values<any>(Resources).filter(({ Properties }) => Properties?.expected);
  expect(calls.map(({ Properties }) => Properties.api).sort()).toEqual(['describeNodegroup', 'invoke']);

  const report = await checkPath(ASSEMBLY);
  expect(verdicts(report)).toEqual([]);
  expect(report.flows.filter(({ verdict }) => verdict === 'allowed').length).toBeGreaterThan(10);
}, 200_000);
