# Whatever can be given is given.
$schema: ../../../../cluster.schema.json
name: own-everything
account: "123456789012"
region: eu-west-1
version: "1.36"
admins: ["arn:aws:iam::123456789012:role/platform-admin"]
network:
  vpcId: vpc-0a1b2c3d4e5f60718
  privateSubnetIds: [subnet-0a000000000000002, subnet-0b000000000000003]
  snapshot: snapshots/dual-stack.json
  publicSubnetIds: [subnet-0ed9e000000000001]
  controlPlaneSubnetIds: [subnet-0a000000000000002, subnet-0b000000000000003]
endpoints:
  create: true
  extra: [kms]
  external: [ssm]
  allowFrom: [10.0.0.0/8]
  policies:
    kms: { Version: "2012-10-17", Statement: [{ Effect: Allow, Principal: "*", Action: "*", Resource: "*" }] }
api: { allowFrom: [10.0.0.0/8], publicAllowFrom: [52.10.0.0/24] }
serviceCidr: 172.21.0.0/16
controlPlaneSecurityGroupIds: [sg-0e0e]
controlPlaneAllowIngress: [{ from: 10.1.0.0/16, protocol: tcp, port: 443, toPort: 444 }]
nodeSecurityGroupId: sg-0d0d
roleArn: &role arn:aws:iam::123456789012:role/own
nodeRoleArn: arn:aws:iam::123456789012:role/nodes
kubectlRoleArn: arn:aws:iam::123456789012:role/kubectl
targetAttacherRoleArn: *role
secretsEncryptionKeyArn: &key arn:aws:kms:eu-west-1:123456789012:key/own
ebsEncryptionKeyArn: *key
clusterLogging: [api, audit]
logRetentionDays: 30
irsa: false
deletionProtection: true
access:
  - principalArn: arn:aws:iam::123456789012:user/analyst
    policies: [{ name: AmazonEKSViewPolicy, namespaces: [jobs] }]
    kubernetesGroups: [analysts]
addons:
  vpc-cni: { version: v1.21.1-eksbuild.1, configurationValues: { env: { AWS_VPC_ENI_MTU: "1500" } }, roleArns: { aws-node: *role } }
  kube-proxy: { enabled: false }
workloadRoles:
  loader: { namespace: jobs, serviceAccount: loader, roleArn: *role }
fileSystems:
  old: { fileSystemId: fs-0123abcd, createMountTargets: true }
  new: { kmsKeyArn: *key }
loadBalancerController: &controller { version: 3.5.0, values: { replicaCount: 1 }, roleArn: *role, identityType: pod-identity }
nodeGroups:
  general:
    instanceTypes: [m6i.xlarge]
    minSize: 1
    maxSize: 3
    desiredSize: 2
    criticalAddonsOnly: true
    version: "1.35"
    releaseVersion: 1.35.2-20261104
    maxUnavailable: 2
    forceUpdate: true
  custom:
    instanceTypes: [m6i.large]
    minSize: 1
    maxSize: 2
    omitDesiredSize: true
    maxUnavailablePercentage: 50
    roleArn: arn:aws:iam::123456789012:role/custom
    amiId: ami-0123456789abcdef0
    securityGroupIds: [sg-0e0e]
    allowIngress: [{ from: 10.0.0.0/8, protocol: udp, port: 9000, toPort: 9001 }]
    diskSize: 80
    userData: echo hello
    taints: [{ key: custom, effect: NoExecute }]
karpenter:
  <<: *controller
  version: 1.14.1
  nodeRoleArn: arn:aws:iam::123456789012:role/karpenter-nodes
  instanceProfileName: karpenter-nodes
  createAccessEntry: false
  interruptionQueueArn: arn:aws:sqs:eu-west-1:123456789012:interruptions
  nodeClasses:
    default: { amiVersion: v20261104, subnetIds: [subnet-0a000000000000002], securityGroupIds: [sg-0e0e], maxPods: 20 }
    custom:
      amiId: ami-0123456789abcdef0
      userData: echo hello
      allowIngress: [{ from: 10.0.0.0/8, protocol: tcp, port: 9000, toPort: 9001 }]
  nodePools:
    default:
      requirements: [{ key: karpenter.k8s.aws/instance-family, operator: In, values: [m7g, c7g], minValues: 2 }]
      weight: 10
      labels: { purpose: batch }
      taints: [{ key: batch, value: "yes", effect: NoSchedule }]
      startupTaints: [{ key: starting, value: "yes", effect: NoExecute }]
      consolidationPolicy: WhenEmpty
      consolidateAfter: 90s
      expireAfter: 168h
      terminationGracePeriod: 10m
      budgets: [{ nodes: "0", reasons: [Drifted] }]
loadBalancer:
  internetFacing: false
  securityGroupIds: [sg-0e0e]
  subnetIds: [subnet-0ed9e000000000001]
  allZones: true
  accessLogsBucketName: logs-bucket
  accessLogsPrefix: nlb
  listeners:
    - port: 443
      nodePort: 30443
      nodeGroup: general
      protocol: tls
      certificateArns: ["arn:aws:acm:eu-west-1:123456789012:certificate/own"]
      sslPolicy: ELBSecurityPolicy-TLS13-1-2-2021-06
      preserveClientIp: false
      proxyProtocolV2: true
      healthCheck: { protocol: http, port: 30080, path: /ping, intervalSeconds: 10, healthyThresholdCount: 2, unhealthyThresholdCount: 3 }
acknowledge: [{ id: network-acl-blocks, resource: acl-0b0b, reason: It changes on Friday. }]
