# No node group: Karpenter and CoreDNS run on Fargate, and Karpenter launches the rest.
name: karpenter
account: "123456789012"
region: eu-west-1
version: "1.36"
admins: ["arn:aws:iam::123456789012:role/platform-admin"]

network:
  vpcId: vpc-0a1b2c3d4e5f60718
  privateSubnetIds: [subnet-0a000000000000002, subnet-0b000000000000003]
  publicSubnetIds: [subnet-0ed9e000000000001]
  snapshot: snapshots/example.json

# Fill it with the commands that `private-eks images cluster.yaml` prints.
registryMirror: 123456789012.dkr.ecr.eu-west-1.amazonaws.com/mirror

fargateProfiles:
  system:
    selectors: [{ namespace: kube-system }]

karpenter:
  nodeClasses:
    gpu: { os: bottlerocket, diskSize: 200 }
  nodePools:
    default:
      spot: true
      limits: { cpu: 64 }
      budgets: [{ nodes: 10% }, { nodes: 0, schedule: 0 8 * * mon-fri, duration: 10h }]
    gpu:
      nodeClass: gpu
      gpu: true
      limits: { nvidia.com/gpu: 4 }
