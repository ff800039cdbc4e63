# The cluster for a JupyterHub and Dask platform. It installs neither.
name: research
account: "123456789012"
region: eu-west-1
version: "1.36"
admins: ["arn:aws:iam::123456789012:role/platform-admin"]

network:
  vpcId: vpc-0a1b2c3d4e5f60718
  privateSubnetIds: [subnet-0a000000000000002, subnet-0b000000000000003]
  publicSubnetIds: [subnet-0ed9e000000000001]
  snapshot: snapshots/example.json

# With a whole interface spare on each node, these groups would outgrow the subnets.
podNetworking: { warmIpTarget: 2, minimumIpTarget: 6 }

nodeGroups:
  general:
    instanceTypes: [m6i.2xlarge]
    minSize: 2
    maxSize: 4
  user:
    instanceTypes: [m6i.xlarge]
    minSize: 1
    maxSize: 10
    maxPods: 20
    labels: { hub.jupyter.org/node-purpose: user }
    taints: [{ key: hub.jupyter.org/dedicated, value: user }]
  worker:
    instanceTypes: [m6i.2xlarge]
    spot: true
    minSize: 0
    maxSize: 16
    maxPods: 20
    labels: { k8s.dask.org/node-purpose: worker }
    taints: [{ key: k8s.dask.org/dedicated, value: worker }]

defaultStorageClass: true
fileSystems:
  home: {}

loadBalancer:
  privateIps: [10.40.0.10]
  allowFrom: [10.0.0.0/8]
  dnsRecord: { hostedZoneId: Z0123456789ABCDEFGHIJ, recordName: hub.research.example.com }
  listeners:
    - { port: 80, service: platform/traefik, servicePort: 80 }
    - { port: 443, service: platform/traefik, servicePort: 443 }
    - { port: 8022, service: platform/traefik, servicePort: 8022 } # SSH
    - { port: 8023, service: platform/traefik, servicePort: 8023 } # SFTP
    - { port: 8786, service: platform/traefik, servicePort: 8786 } # Dask's scheduler
    - { port: 9080, service: platform/traefik, servicePort: 9080 } # Object storage

acknowledge:
  - id: egress-unverified
    reason: The firewall behind the VPN gateway passes HTTPS to the controller's image and chart.
