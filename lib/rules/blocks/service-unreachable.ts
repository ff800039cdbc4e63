import { Stop, stopsOf } from '../../analysis/flows/stops';
import { RouteBlock, verdictOf } from '../../analysis/reach/hop';
import { judgeGroups } from '../../analysis/reach/security-groups';
import { outsideSite } from '../../analysis/reach/site';
import { inFamily, toCidrs } from '../../base/addresses';
import { groupBy, present, unique, uniqueBy } from '../../base/collections';
import { Text } from '../../base/text';
import { tcp } from '../../base/traffic';
import { isKnown } from '../../base/value';
import { command, listOf, named } from '../../base/wording';
import { endpointOffer, endpointServiceName, serviceRegionOf } from '../../catalog/services';
import { Id, PlannedId } from '../../model/part';
import { Subnet, Vpc } from '../../model/vpc';
import { consequences } from '../consequences';
import { createEndpointCommand, ec2 } from '../ec2-commands';
import { hclResource, Properties } from '../hcl-resources';
import { Rule } from '../rule';
import { groupRuleResource } from '../template-resources';

export const serviceUnreachable: Rule = {
  id: 'service-unreachable',
  severities: ['error', 'warning'],
  summary: 'An AWS service has no endpoint, is not declared external, and no route leads out of the VPC.',
  *check({ flows, vpc }) {
    const stops = stopsOf(flows, 'route').filter(isServiceWithNoWayOut);
    if (stops.length === 0) return;
    const services = unique(stops.map(({ flow }) => flow.to.label));
    const tables = unique(stops.map(({ block }) => block.table));
    const commands = requests(vpc, stops);
    const orAsk = commands.length > 0 ? ' Or ask for them:' : '';
    yield {
      ...consequences(stops),
      headline: `${stops[0].flow.breaks}: there is no way to ${listOf(services, Infinity)}`,
      detail: `${listOf(tables.map(named))} ${tables.length > 1 ? 'have' : 'has'} no route out of the VPC, and no endpoint takes its place.`,
      fix: {
        library:
          'Let the stack create the endpoints (endpoints.create), or list those that a hub VPC provides in endpoints.external.' +
          orAsk,
        cloudformation: endpointsToAdd(vpc, stops) + orAsk,
        terraform: ['Add an endpoint for each:', ...endpointsInHcl(vpc, stops), ...(orAsk ? [`#${orAsk}`] : [])].join(
          '\n',
        ),
      },
      commands,
    };
  },
};

export function isServiceWithNoWayOut({ flow, block, hop }: Stop<RouteBlock>): boolean {
  return !hop.vpc && flow.to.role === 'service' && block.cause === 'no-route' && !block.isReply;
}

function endpointsToAdd({ region = '${AWS::Region}' }: Vpc, stops: readonly Stop<RouteBlock>[]): string {
  const isS3 = ({ flow }: Stop<RouteBlock>) => flow.to.label === 's3';
  const tableIds = stops.filter(isS3).map(({ block }) => block.table.id);
  const nameOf = (service: string) => {
    const home = serviceRegionOf(region, service);
    return endpointServiceName(region, service) + (home ? ` (with ServiceRegion ${home})` : '');
  };
  const names = stops.filter((stop) => !isS3(stop)).map(({ flow }) => nameOf(flow.to.label));
  const interfaces =
    ` For ServiceName ${listOf(names, Infinity)}: VpcEndpointType Interface, PrivateDnsEnabled true, ` +
    'SubnetIds with one subnet a zone, and SecurityGroupIds that admit TCP 443 from the VPC.';
  const gateway = ` For ServiceName ${nameOf('s3')}: VpcEndpointType Gateway, and RouteTableIds with ${listOf(tableIds, Infinity)}.`;
  return `Add an AWS::EC2::VPCEndpoint for each.${names.length > 0 ? interfaces : ''}${tableIds.length > 0 ? gateway : ''}`;
}

function endpointsInHcl(vpc: Vpc, stops: readonly Stop<RouteBlock>[]): string[] {
  const { id: VpcId, region = 'REGION' } = vpc;
  const byService = [...groupBy(stops, ({ flow }) => flow.to.label)];
  const Group = new PlannedId('aws_security_group.https_endpoints', vpc.origin);
  const endpoints = byService.map(([service, own]) => {
    const callers = present(own.flatMap(({ flow }) => flow.from.sites.map(({ subnet }) => subnet)));
    const placement: Properties =
      service === 's3'
        ? { RouteTableIds: unique(own.map(({ block }) => block.table.id)) }
        : {
            VpcEndpointType: 'Interface',
            PrivateDnsEnabled: true,
            SubnetIds: uniqueBy(callers, ({ zone, id }) => zone ?? id).map(({ id }) => id),
            SecurityGroupIds: [Group],
          };
    const ServiceRegion = serviceRegionOf(region, service);
    return hclResource(
      'VPCEndpoint',
      {
        VpcId,
        ServiceName: endpointServiceName(region, service),
        ...(ServiceRegion && { ServiceRegion }),
        ...placement,
      },
      service,
    );
  });
  if (byService.every(([service]) => service === 's3')) return endpoints;
  const rules = toCidrs(inFamily(vpc.ranges, 4)).map(
    (peer) => groupRuleResource(Group, { direction: 'ingress', traffic: tcp(443), peer }).terraform,
  );
  return [hclResource('SecurityGroup', { VpcId }, 'https_endpoints'), ...rules, ...endpoints];
}

function requests(vpc: Vpc, stops: readonly Stop<RouteBlock>[]): string[] {
  const { id: vpcId, region } = vpc;
  if (!isKnown(vpcId) || !region) return [];
  const create = (service: string, ...words: Text[]) => createEndpointCommand(vpc, region, service, ...words);
  const byService = groupBy(stops, ({ flow }) => flow.to.label);

  const tableIds = unique(byService.get('s3')?.map(({ block }) => block.table.id) ?? []).filter(isKnown);
  const gateway = vpc.endpoints.find(
    ({ service, type, planned }) => service === 's3' && type === 'Gateway' && !planned,
  );
  const s3 = gateway
    ? ec2(vpc, 'modify-vpc-endpoint', '--vpc-endpoint-id', gateway.id, '--add-route-table-ids', ...tableIds)
    : create('s3', '--vpc-endpoint-type', 'Gateway', '--route-table-ids', ...tableIds);

  const interfaces = [...byService].flatMap(([service, own]) => {
    const subnetIds =
      service === 's3' || endpointOffer(region, service) === 'none' ? [] : subnetsFor(vpc, service, own);
    return subnetIds.length > 0
      ? create(service, '--vpc-endpoint-type', 'Interface', '--private-dns-enabled', '--subnet-ids', ...subnetIds)
      : [];
  });
  return [...(tableIds.length > 0 ? [s3] : []), ...(interfaces.length > 0 ? behindGroup(vpc, interfaces) : [])];
}

/** One of the callers' subnets in each zone that has the service. */
function subnetsFor(vpc: Vpc, service: string, stops: readonly Stop<RouteBlock>[]): Id[] {
  const zones = vpc.serviceZones.get(service);
  const isServed = ({ id, zone = '' }: Subnet) => isKnown(id) && (zones?.includes(String(zone)) ?? true);
  const callers = present(stops.flatMap(({ flow }) => flow.from.sites.map(({ subnet }) => subnet)));
  return uniqueBy(callers.filter(isServed), ({ zone }) => zone).map(({ id }) => id);
}

/** Left to itself, an endpoint takes the VPC's default group. Its private DNS would then cut the whole VPC off. */
function behindGroup(vpc: Vpc, creations: readonly string[]): string[] {
  const ranges = inFamily(vpc.ranges, 4);
  const wholeVpc = { ...outsideSite('the VPC', ranges), inside: true };
  const admitsTheVpc = (groupIds: readonly Id[]) =>
    groupIds.length > 0 &&
    groupIds.every(isKnown) &&
    verdictOf(judgeGroups(vpc, { ...wholeVpc, groupIds }, 'ingress', [wholeVpc], tcp(443))) === 'allowed';
  const twin = vpc.endpoints.find(({ planned, groupIds }) => !planned && admitsTheVpc(groupIds));
  if (twin) return creations.map((creation) => `${creation} ${command('--security-group-ids', ...twin.groupIds)}`);

  const createGroup = ec2(
    vpc,
    'create-security-group',
    ...['--vpc-id', vpc.id, '--group-name', 'https-endpoints', '--description', 'HTTPS from the VPC'],
    ...['--query', 'GroupId', '--output', 'text'],
  );
  const admit = (cidr: string) =>
    ec2(vpc, 'authorize-security-group-ingress', '--protocol', 'tcp', '--port', 443, '--cidr', cidr);
  return [
    `GROUP=$(${createGroup})`,
    ...toCidrs(ranges).map((cidr) => `${admit(cidr)} --group-id "$GROUP"`),
    ...creations.map((creation) => `${creation} --security-group-ids "$GROUP"`),
  ];
}
