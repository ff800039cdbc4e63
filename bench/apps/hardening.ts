// What this library adds unasked, written by hand.
import { Stack } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as eks from 'aws-cdk-lib/aws-eks-v2';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as kms from 'aws-cdk-lib/aws-kms';

export function launchTemplate(stack: Stack, id: string, kmsKey: kms.IKey): eks.LaunchTemplateSpec {
  const volume = ec2.BlockDeviceVolume.ebs(50, { encrypted: true, kmsKey });
  const template = new ec2.LaunchTemplate(stack, id, {
    requireImdsv2: true,
    blockDevices: [{ deviceName: '/dev/xvda', volume }],
  });
  return { id: template.launchTemplateId ?? '', version: template.latestVersionNumber };
}

export async function addLogsAndAddons(cluster: eks.Cluster): Promise<void> {
  const logs = await import('aws-cdk-lib/aws-logs');
  const { stack, clusterName } = cluster;
  new logs.LogGroup(stack, 'Logs', { logGroupName: '/aws/eks/platform/cluster' });

  const identity = (serviceAccount: string, policy: string) => {
    const { roleArn } = new iam.Role(stack, serviceAccount, {
      assumedBy: new iam.ServicePrincipal('pods.eks.amazonaws.com').withSessionTags(),
      managedPolicies: [iam.ManagedPolicy.fromAwsManagedPolicyName(policy)],
    });
    return [{ serviceAccount, roleArn }];
  };
  // Karpenter's service account brings the Pod Identity agent.
  const addons = {
    'vpc-cni': identity('aws-node', 'AmazonEKS_CNI_Policy'),
    'aws-ebs-csi-driver': identity('ebs-csi-controller-sa', 'service-role/AmazonEBSCSIDriverPolicy'),
    'kube-proxy': undefined,
    coredns: undefined,
  };
  for (const [addonName, podIdentityAssociations] of Object.entries(addons)) {
    new eks.CfnAddon(stack, addonName, { clusterName, addonName, podIdentityAssociations });
  }
}

export function scopedKarpenterPolicy(stack: Stack): iam.PolicyStatement[] {
  const allow = (actions: string, types?: string, tagged?: 'Request' | 'Resource') =>
    new iam.PolicyStatement({
      actions: actions.split(' '),
      resources: types?.split(' ').map((type) => stack.formatArn({ service: 'ec2', resource: `${type}/*` })) ?? ['*'],
      conditions: tagged && { StringEquals: { [`aws:${tagged}Tag/kubernetes.io/cluster/platform`]: 'owned' } },
    });
  const created = 'fleet instance volume network-interface launch-template spot-instances-request';
  return [
    allow('ec2:RunInstances ec2:CreateFleet', 'image snapshot security-group subnet capacity-reservation'),
    allow('ec2:RunInstances ec2:CreateFleet', 'launch-template', 'Resource'),
    allow('ec2:RunInstances ec2:CreateFleet ec2:CreateLaunchTemplate ec2:CreateTags', created, 'Request'),
    allow('ec2:TerminateInstances ec2:DeleteLaunchTemplate ec2:CreateTags', 'instance launch-template', 'Resource'),
    allow('ec2:Describe* ssm:GetParameter pricing:GetProducts iam:ListInstanceProfiles eks:DescribeCluster'),
  ];
}
