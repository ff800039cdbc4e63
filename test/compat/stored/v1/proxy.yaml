# Whatever has no endpoint, such as the controller's image and chart, goes through the company's proxy.
name: proxy
account: "123456789012"
region: eu-west-1
version: "1.36"
admins: ["arn:aws:iam::123456789012:role/platform-admin"]

network:
  vpcId: vpc-0a1b2c3d4e5f60718
  privateSubnetIds: [subnet-0a000000000000002, subnet-0b000000000000003]
  publicSubnetIds: [subnet-0ed9e000000000001]
  snapshot: snapshots/example.json

proxy:
  url: http://proxy.example.com:3128
  noProxy: [.example.com]

nodeGroups:
  general:
    instanceTypes: [m6i.xlarge]
    minSize: 2
    maxSize: 6

loadBalancer:
  privateIps: [10.40.0.10]
  allowFrom: [10.0.0.0/8]
  listeners:
    - { port: 443, service: ingress/traefik, servicePort: 443, targetPort: 8443 }
