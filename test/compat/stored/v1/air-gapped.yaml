# No route leads to the internet, pods have subnets of their own, and every role must carry a boundary.
name: air-gapped
account: "123456789012"
region: eu-west-1
version: "1.36"
admins: ["arn:aws:iam::123456789012:role/platform-admin"]

network:
  vpcId: vpc-0a1b2c3d4e5f60718
  privateSubnetIds: [subnet-0a000000000000002, subnet-0b000000000000003]
  publicSubnetIds: [subnet-0ed9e000000000001]
  snapshot: snapshots/air-gapped.json

# Fill it with the commands that `private-eks images cluster.yaml` prints.
registryMirror: 123456789012.dkr.ecr.eu-west-1.amazonaws.com/mirror

permissionsBoundary: arn:aws:iam::123456789012:policy/workload-boundary
rolePath: /platform/
tags: { cost-centre: "4711" }

podNetworking:
  subnetIds: [subnet-0c000000000000004, subnet-0d000000000000005]
  prefixDelegation: true

nodeGroups:
  general:
    os: bottlerocket
    instanceTypes: [m6i.xlarge]
    minSize: 2
    maxSize: 20

loadBalancer:
  privateIps: [10.40.0.10]
  allowFrom: [10.0.0.0/8]
  listeners:
    - { port: 443, service: ingress/traefik, servicePort: 443, targetPort: 8443 }
