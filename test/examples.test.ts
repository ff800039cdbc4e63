import { Validations } from 'aws-cdk-lib';
import * as eks from 'aws-cdk-lib/aws-eks-v2';
import featureFlags from 'aws-cdk-lib/recommended-feature-flags.json';
import { AwsSolutionsChecks } from 'cdk-nag';
import { app as typescriptExample } from '../examples/typescript/app';
import { NodeOs } from '../lib';
import { CONFIG_EXAMPLES, exampleStack } from './support/examples';
import { addNodes, newCluster, newNetwork, newStack, Rendered, types } from './support/stacks';
import { healthyVpc, internetGateway, vpcWith } from './support/snapshots';

function expectSilentSynth(app) {
  const printed = jest.spyOn(console, 'error').mockImplementation();
  Validations.of(app).addPlugins(new AwsSolutionsChecks(app));
  app.synth();
  expect(printed.mock.calls).toEqual([]);
}

describe.each([
  ['no feature flags', {}],
  ['the recommended feature flags', featureFlags],
])('with %s', (_name, flags) => {
  test.each(CONFIG_EXAMPLES)('%s passes the preflight and AwsSolutionsChecks without a word', (name) => {
    expectSilentSynth(exampleStack(name, flags).node.root);
  });

  test('so do the kubectl provider and workload roles', () => {
    const { stack, cluster } = newCluster({}, newNetwork({}, healthyVpc(), newStack(flags)));
    addNodes(cluster);
    cluster.addManifest('Settings', { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'settings' } });
    cluster.addWorkloadRole('Loader', {
      namespace: 'jobs',
      serviceAccount: 'loader',
      identityType: eks.IdentityType.IRSA,
    });
    expectSilentSynth(stack.node.root);
  });
});

test('so do self-managed nodes, the autoscaler, Windows and Fargate', () => {
  const { stack, cluster } = newCluster(
    { fargateProfiles: { jobs: { selectors: [{ namespace: 'jobs' }] } }, fargateLogging: true },
    newNetwork({}, vpcWith(internetGateway)),
  );
  addNodes(cluster, { os: NodeOs.WINDOWS_2022 });
  cluster.addSelfManagedNodeGroup('own', { instanceTypes: types('m6i.large'), minSize: 1, maxSize: 2 });
  cluster.addClusterAutoscaler();
  expectSilentSynth(stack.node.root);
});

test('so does the TypeScript example', () => {
  expectSilentSynth(typescriptExample);
});

test.each(CONFIG_EXAMPLES)('no feature flag changes the resources of %s', (name) => {
  const ids = (flags) => Object.keys(Rendered.of(exampleStack(name, flags)).json.Resources).sort();
  expect(ids(featureFlags)).toEqual(ids({}));
});
