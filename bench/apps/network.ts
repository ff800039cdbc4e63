// The endpoints and the load balancer, which neither aws-eks-v2 nor EKS Blueprints makes.
import { Stack } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import { CLIENTS, SERVICES } from './platform';

export function addEndpoints(vpc: ec2.IVpc): void {
  vpc.addGatewayEndpoint('s3', { service: ec2.GatewayVpcEndpointAwsService.S3 });
  for (const name of SERVICES)
    vpc.addInterfaceEndpoint(name, { service: new ec2.InterfaceVpcEndpointAwsService(name) });
}

/** Returns the manifest that has the controller fill its target group. */
export async function addLoadBalancer(stack: Stack, vpc: ec2.IVpc, nodes: ec2.IConnectable) {
  const elbv2 = await import('aws-cdk-lib/aws-elasticloadbalancingv2');
  const securityGroup = new ec2.SecurityGroup(stack, 'IngressGroup', { vpc });
  securityGroup.connections.allowFrom(ec2.Peer.ipv4(CLIENTS), ec2.Port.HTTPS);
  nodes.connections.allowFrom(securityGroup, ec2.Port.tcp(8443));
  const targets = new elbv2.NetworkTargetGroup(stack, 'Pods', { vpc, port: 8443, targetType: elbv2.TargetType.IP });
  new elbv2.NetworkLoadBalancer(stack, 'Ingress', {
    vpc,
    vpcSubnets: { subnets: vpc.isolatedSubnets },
    securityGroups: [securityGroup],
  }).addListener('Https', { port: 443, defaultTargetGroups: [targets] });
  return {
    apiVersion: 'elbv2.k8s.aws/v1beta1',
    kind: 'TargetGroupBinding',
    metadata: { name: 'traefik', namespace: 'ingress' },
    spec: { serviceRef: { name: 'traefik', port: 443 }, targetGroupARN: targets.targetGroupArn },
  };
}
