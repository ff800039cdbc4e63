# A made-up VPC: one /27 behind a VPN gateway, two /23s behind a NAT gateway, and no internet gateway.
name: basic
account: "123456789012"
region: eu-west-1
version: "1.36"
admins: ["arn:aws:iam::123456789012:role/platform-admin"]

network:
  vpcId: vpc-0a1b2c3d4e5f60718
  privateSubnetIds: [subnet-0a000000000000002, subnet-0b000000000000003]
  publicSubnetIds: [subnet-0ed9e000000000001]
  snapshot: snapshots/example.json

nodeGroups:
  general:
    instanceTypes: [m6i.xlarge]
    minSize: 2
    maxSize: 6
  # The load balancer sends traffic only to its own zone, so its targets stay there.
  ingress:
    instanceTypes: [m6i.large]
    minSize: 2
    maxSize: 2
    subnetIds: [subnet-0a000000000000002]

loadBalancer:
  privateIps: [10.40.0.10]
  allowFrom: [10.0.0.0/8]
  listeners:
    - { port: 443, nodePort: 30443, nodeGroup: ingress }
