// All that the constructs use of the CDK-free code. Every synth loads its many small files, so they ship as one bundle.

// Helpers, and the catalog.
export * from './base/addresses';
export * from './base/collections';
export * from './base/input-error';
export * from './base/settings';
export * from './base/spans';
export * from './base/tag-flags';
export * from './base/traffic';
export * from './base/value';
export * from './base/wildcards';
export * from './base/wording';
export * from './catalog/addon-identity';
export * from './catalog/addons/aws-ebs-csi-driver';
export * from './catalog/addons/aws-efs-csi-driver';
export * from './catalog/addons/eks-pod-identity-agent';
export * from './catalog/auto-mode';
export * from './catalog/charts';
export * from './catalog/cloudformation/template-limits';
export * from './catalog/feature';
export * from './catalog/features/admin-relay';
export * from './catalog/features/api';
export * from './catalog/features/cluster-autoscaler';
export * from './catalog/features/ecr-charts';
export * from './catalog/features/efs';
export * from './catalog/features/fargate';
export * from './catalog/features/fargate-logs';
export * from './catalog/features/irsa';
export * from './catalog/features/karpenter';
export * from './catalog/features/kubectl';
export * from './catalog/features/load-balancer-controller';
export * from './catalog/features/nodes';
export * from './catalog/features/pod-identity';
export * from './catalog/features/termination-handler';
export * from './catalog/images';
export * from './catalog/instance-types';
export * from './catalog/labels';
export * from './catalog/lookup';
export * from './catalog/marks';
export * from './catalog/needs';
export * from './catalog/permissions';
export * from './catalog/registries';
export * from './catalog/services';
export * from './catalog/versions';
export * from './model/acknowledgements';
export * from './model/proxy';

// What a template may take from a snapshot.
export { NO_ROUTE_TABLE } from './facts/lookup-answer';
export { factsOf, type SnapshotFacts } from './facts/snapshot-facts';
export { type LoadedSnapshot, readSnapshot, snapshotFromObject } from './readers/snapshot/read';
export { ownPart, requireRegion, requireVpc, vpcIdsIn, vpcOfSubnets } from './readers/snapshot/read';

// No verdict may shape a template, so the linter lets only the cdk-nag pack import this.
export * as checks from './checks';
