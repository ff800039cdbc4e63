// The API as jsii compiled it.
import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { folderWith, readJson, ROOT } from '../support/files';

const BASELINE = path.join(ROOT, 'test/compat/api');
const types = Object.values<any>(readJson(path.join(ROOT, '.jsii')).types);

const membersOf = (type) =>
  [...(type.properties ?? []), ...(type.methods ?? []), ...(type.members ?? [])].map((member) => ({
    ...member,
    name: `${type.name}.${member.name}`,
  }));
const namesOf = (items) => items.map(({ name }) => name).sort();

test('every type and member is documented, and every optional prop says its default', () => {
  expect(namesOf([...types, ...types.flatMap(membersOf)].filter(({ docs }) => !docs?.summary))).toEqual([]);
  const props = types.filter(({ datatype }) => datatype).flatMap(membersOf);
  expect(namesOf(props.filter(({ optional, docs }) => optional && !docs.default))).toEqual([]);
});

test('API.md has those descriptions', () => {
  const page = fs.readFileSync(path.join(ROOT, 'API.md'), 'utf8');
  expect(types.filter(({ docs }) => !page.includes(docs.summary))).toEqual([]);
});

test('the baseline holds all of it, so that nothing is released unguarded', () => {
  const frozen = Object.values<any>(readJson(path.join(BASELINE, '.jsii')).types);
  expect(namesOf(types.flatMap(membersOf))).toEqual(namesOf(frozen.flatMap(membersOf)));
});

test('jsii-diff fails on a lost method and on a prop that is newly required', () => {
  const earlier = readJson(path.join(BASELINE, '.jsii'));
  earlier.types['cdk-private-eks.PrivateCluster'].methods.push({ name: 'addWings', docs: { stability: 'stable' } });
  earlier.types['cdk-private-eks.PrivateClusterProps'].properties.find(({ name }) => name === 'admins').optional = true;
  const folder = folderWith({ '.jsii': earlier, 'package.json': readJson(path.join(BASELINE, 'package.json')) });
  fs.symlinkSync(path.join(ROOT, 'node_modules'), path.join(folder, 'node_modules'));

  const { status, stderr } = spawnSync('npx', ['jsii-diff', folder, '.', '--keys'], { cwd: ROOT, encoding: 'utf8' });
  expect(status).toBe(1);
  expect(stderr).toMatch(/addWings: has been removed/);
  expect(stderr).toMatch(/admins.*used to be optional/);
});
