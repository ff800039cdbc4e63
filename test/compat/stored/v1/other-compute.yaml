# Self-managed and Windows nodes, Fargate, the autoscaler, and workloads.
name: other-compute
account: "123456789012"
region: eu-west-1
version: "1.36"
admins: ["arn:aws:iam::123456789012:role/platform-admin"]
network:
  vpcId: vpc-0a1b2c3d4e5f60718
  privateSubnetIds: [subnet-0a000000000000002, subnet-0b000000000000003]
  snapshot: snapshots/dual-stack.json
nodeRoleName: other-compute-nodes
nodeRolePolicyArns: ["arn:aws:iam::aws:policy/AmazonSSMManagedInstanceCore"]
nodeGroups:
  windows: { instanceTypes: [m6i.xlarge], minSize: 1, maxSize: 2, os: windows2022 }
selfManagedNodeGroups:
  spot:
    instanceTypes: [m6i.large]
    minSize: 2
    maxSize: 4
    os: bottlerocket
    version: "1.35"
    spot: true
    onDemandBaseCapacity: 1
    criticalAddonsOnly: true
    labels: { kind: spot }
    taints: [{ key: spot, value: "yes", effect: PreferNoSchedule }]
  custom:
    instanceTypes: [m6i.large]
    minSize: 1
    maxSize: 2
    drain: false
    roleArn: arn:aws:iam::123456789012:role/custom
    amiId: ami-0123456789abcdef0
    subnetIds: [subnet-0a000000000000002]
    securityGroupIds: [sg-0e0e]
    allowIngress: [{ from: 10.0.0.0/8, protocol: tcp, port: 9000, toPort: 9001 }]
    diskSize: 80
    maxPods: 20
    userData: echo hello
terminationHandler: { version: 0.27.6, values: { replicas: 2 }, identityType: irsa }
clusterAutoscaler: { version: 9.59.0, values: { replicaCount: 2 }, identityType: pod-identity }
fargateLogging: true
fargateProfiles:
  jobs: { selectors: [{ namespace: jobs, labels: { on: fargate } }] }
  own: { selectors: [{ namespace: own }], subnetIds: [subnet-0a000000000000002], roleArn: "arn:aws:iam::123456789012:role/pods" }
workloadRoles:
  loader: { namespace: jobs, serviceAccount: loader, identityType: irsa }
  reader: { namespace: web, serviceAccount: reader, managedPolicyArns: ["arn:aws:iam::aws:policy/AmazonS3ReadOnlyAccess"] }
helmCharts:
  app: { chart: app, repository: "https://charts.example.com", version: 1.2.3, namespace: web, release: web, values: { a: 1 }, wait: true, timeoutSeconds: 600 }
manifests:
  settings:
    - { apiVersion: v1, kind: Namespace, metadata: { name: web } }
    - { apiVersion: v1, kind: ConfigMap, metadata: { name: settings, namespace: web } }
loadBalancer:
  allowFrom: [10.0.0.0/8]
  listeners: [{ port: 53, protocol: tcp_udp, nodePort: 30053, nodeGroup: spot }]
