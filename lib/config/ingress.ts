import { Duration } from 'aws-cdk-lib';
import * as acm from 'aws-cdk-lib/aws-certificatemanager';
import * as elbv2 from 'aws-cdk-lib/aws-elasticloadbalancingv2';
import * as route53 from 'aws-cdk-lib/aws-route53';
import * as s3 from 'aws-cdk-lib/aws-s3';
import { ListenerTarget, NodeGroupBase, PrivateCluster } from '..';
import { ifGiven, Imports } from './imports';
import { ListenerConfig, LoadBalancerConfig } from './ingress-schema';

export function addLoadBalancer(
  cluster: PrivateCluster,
  config: LoadBalancerConfig,
  groups: ReadonlyMap<string, NodeGroupBase>,
  imports: Imports,
): void {
  const loadBalancer = cluster.addLoadBalancer('LoadBalancer', {
    ...config,
    securityGroups: config.securityGroupIds?.map((id) => imports.group(id)),
    dnsRecord: ifGiven(config.dnsRecord, ({ hostedZoneId, recordName }) => ({
      recordName,
      zone: route53.HostedZone.fromHostedZoneId(imports, 'Zone', hostedZoneId),
    })),
    accessLogsBucket: ifGiven(config.accessLogsBucketName, (name) =>
      s3.Bucket.fromBucketName(imports, 'AccessLogs', name),
    ),
  });
  for (const listener of config.listeners) {
    const id = `Port${listener.port}`;
    loadBalancer.addListener(id, {
      ...listener,
      target: targetOf(listener, groups),
      protocol: toProtocol(listener.protocol),
      certificates: listener.certificateArns?.map((arn, index) =>
        acm.Certificate.fromCertificateArn(imports, `${id}Certificate${index}`, arn),
      ),
      sslPolicy: listener.sslPolicy as elbv2.SslPolicy | undefined,
      healthCheck: ifGiven(listener.healthCheck, ({ protocol, port, intervalSeconds, ...rest }) => ({
        ...rest,
        protocol: toProtocol(protocol ?? (rest.path && 'http')),
        port: ifGiven(port, String),
        interval: ifGiven(intervalSeconds, Duration.seconds),
      })),
    });
  }
}

function targetOf(
  { nodeGroup = '', nodePort = 0, service, servicePort = 0, targetPort }: ListenerConfig,
  groups: ReadonlyMap<string, NodeGroupBase>,
): ListenerTarget {
  const [namespace, name] = service?.split('/') ?? [];
  // The reader has checked that one kind of target is whole, and that its group exists.
  if (service) return ListenerTarget.service({ namespace, name, port: servicePort, targetPort });
  return ListenerTarget.nodePort(groups.get(nodeGroup) as NodeGroupBase, nodePort);
}

function toProtocol(name: string | undefined): elbv2.Protocol | undefined {
  return name?.toUpperCase() as elbv2.Protocol | undefined;
}
