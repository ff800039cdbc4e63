// Most clusters use few of these, so each file loads when it is first needed.
/* eslint-disable @typescript-eslint/no-require-imports -- a constructor cannot await an import */
export const onDemand = {
  adminRelay: (): typeof import('./compute/admin-relay') => require('./compute/admin-relay'),
  autoMode: (): typeof import('./compute/auto-mode/auto-mode') => require('./compute/auto-mode/auto-mode'),
  clusterLink: (): typeof import('./teams/cluster-link') => require('./teams/cluster-link'),
  fargate: (): typeof import('./compute/fargate') => require('./compute/fargate'),
  importedCluster: (): typeof import('./teams/imported-cluster') => require('./teams/imported-cluster'),
  podNetworking: (): typeof import('./cluster/pod-networking') => require('./cluster/pod-networking'),
  proxy: (): typeof import('./cluster/proxy') => require('./cluster/proxy'),
  publication: (): typeof import('./teams/publication') => require('./teams/publication'),
  targetAttachment: (): typeof import('./compute/groups/target-attachment') =>
    require('./compute/groups/target-attachment'),
  terminationHandler: (): typeof import('./compute/termination-handler') => require('./compute/termination-handler'),
};
