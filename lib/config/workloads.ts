import { CfnOutput, Duration } from 'aws-cdk-lib';
import * as eks from 'aws-cdk-lib/aws-eks-v2';
import { PrivateCluster } from '..';
import { ifGiven, Imports, toIdentityType } from './imports';
import { Config } from './schema';

export function grantAccess(cluster: PrivateCluster, config: Config, imports: Imports): void {
  for (const { principalArn, policies, kubernetesGroups } of config.access ?? []) {
    cluster.grantAccess(imports.principal(principalArn), {
      kubernetesGroups,
      policies: policies?.map(({ name, namespaces }) =>
        eks.AccessPolicy.fromAccessPolicyName(name, {
          namespaces,
          accessScopeType: namespaces ? eks.AccessScopeType.NAMESPACE : eks.AccessScopeType.CLUSTER,
        }),
      ),
    });
  }
}

export function addWorkloads(cluster: PrivateCluster, config: Config, imports: Imports): void {
  for (const [name, { identityType, managedPolicyArns, roleArn, ...account }] of Object.entries(
    config.workloadRoles ?? {},
  )) {
    const workload = cluster.addWorkloadRole(name, {
      ...account,
      identityType: toIdentityType(identityType),
      role: ifGiven(roleArn, (arn) => imports.role(arn)),
      managedPolicies: managedPolicyArns?.map((arn) => imports.policy(arn)),
    });
    new CfnOutput(workload, 'Arn', { value: workload.role.roleArn });
  }
  const charts = Object.entries(config.helmCharts ?? {}).map(([name, { timeoutSeconds, release, ...chart }]) =>
    cluster.addHelmChart(name, {
      ...chart,
      release: release ?? name.toLowerCase().replaceAll('_', '-'),
      timeout: ifGiven(timeoutSeconds, Duration.seconds),
    }),
  );
  for (const [name, objects] of Object.entries(config.manifests ?? {})) {
    const manifest = cluster.addManifest(name, ...objects);
    // A manifest may use a chart's custom resources. A namespace, though, goes before the charts in it.
    if (objects.some(({ kind }) => kind !== 'Namespace')) manifest.node.addDependency(...charts);
  }
}
