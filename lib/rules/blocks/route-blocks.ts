import { isCallers, Stop, stopsOf } from '../../analysis/flows/stops';
import { RouteBlock } from '../../analysis/reach/hop';
import { describeSite } from '../../analysis/reach/site';
import { familyOf, publicPart, toCidrs } from '../../base/addresses';
import { groupBy, unique } from '../../base/collections';
import { covers } from '../../base/spans';
import { Text } from '../../base/text';
import { isKnown, known } from '../../base/value';
import { listOf } from '../../base/wording';
import { Id } from '../../model/part';
import { leadsElsewhere, Route, RouteTable } from '../../model/routes';
import { Vpc } from '../../model/vpc';
import { consequences } from '../consequences';
import { ec2, isIpv6 } from '../ec2-commands';
import { subnetsWithoutInternet } from '../load-balancer/load-balancer-scheme';
import { refusedSubnets } from '../nodes/public-subnet-refused';
import { forOwnerOf, vpcOf } from '../owners';
import { Fault, FixTexts, Rule } from '../rule';
import { ec2Resource, existsIn, Proposal, proposing } from '../template-resources';
import { isDownloadWithNoWayOut } from '../traffic/registry-unreachable';
import { isServiceWithNoWayOut } from './service-unreachable';

const MAX_ROUTES = 4;
const TARGETS: Record<string, { readonly flag: string; readonly property: string }> = {
  nat: { flag: '--nat-gateway-id', property: 'NatGatewayId' },
  tgw: { flag: '--transit-gateway-id', property: 'TransitGatewayId' },
  vpc: { flag: '--vpc-endpoint-id', property: 'VpcEndpointId' },
  vgw: { flag: '--gateway-id', property: 'GatewayId' },
};

interface MissingRoute {
  readonly tableId: Id;
  readonly cidr: string;
  readonly target: Id;
  /** A propagated route cannot be replaced, but a static one beside it wins. */
  readonly replaces?: Route;
}

export const routeBlocks: Rule = {
  id: 'route-blocks',
  severities: ['error', 'warning'],
  summary:
    'A route is missing, is a blackhole, or leads to a gateway that drops the flow. A warning if only admins, or only some clients, are cut off.',
  *check({ cluster, flows, vpc }) {
    const misplaced = cluster.loadBalancers.filter(
      (loadBalancer) => subnetsWithoutInternet(vpc, loadBalancer).length > 0,
    );
    const refusedIds = [...cluster.nodePools, ...cluster.fargateProfiles]
      .filter((part) => refusedSubnets(cluster, vpc, part).length > 0)
      .map(({ id }) => id);
    const stops = stopsOf(flows, 'route').filter(
      (stop) =>
        !isServiceWithNoWayOut(stop) &&
        !isDownloadWithNoWayOut(stop) &&
        !['no-endpoint', 'detached'].includes(stop.block.cause) &&
        !(stop.block.cause === 'no-public-address' && refusedIds.includes(stop.flow.from.resourceIds[0])) &&
        !misplaced.some(({ id }) => stop.flow.to.resourceIds.includes(id)),
    );

    for (const alike of groupBy(stops, causeOf).values()) {
      const reasons = unique(alike.map(({ hop }) => `${hop.detail()}.`)).slice(0, 3);
      const { resources, ...rest } = consequences(alike);
      const place = vpcOf(alike[0], vpc);
      yield forOwnerOf(place, vpc, {
        ...rest,
        ...repair(place, alike),
        detail: reasons.join(' '),
        resources: [...resources, ...alike.map(({ block }) => block.table.id)],
      });
    }
  },
};

/** A gateway that is gone is one problem, however many tables lead to it. So are callers whom several subnets cannot answer. */
function causeOf({ block, hop }: Stop<RouteBlock>): Text {
  const { cause, table, destination, isReply, peer } = block;
  if (cause === 'dead-target')
    return table.routes.find(({ range }) => range && range === destination)?.targetId ?? hop.resource;
  return isReply || cause === 'no-route' ? `${isReply} ${hop.vpc?.id ?? peer.label}` : hop.resource;
}

function repair(vpc: Vpc, stops: readonly Stop<RouteBlock>[]): Pick<Fault, 'fix' | 'commands'> {
  const [{ block, flow }] = stops;
  const tables = listOf(stops.map((stop) => stop.block.table.id));
  if (block.cause === 'overlap')
    return { fix: 'Leave by a private NAT gateway in a range that the two VPCs do not share.' };
  if (block.cause === 'no-public-address') {
    return {
      fix: `Move ${flow.from.label} to subnets that leave through a NAT gateway, or add endpoints for what they call.`,
    };
  }
  const routes = stops.flatMap((stop) => missingRoutes(vpc, stop.block));
  const isInTemplate = ({ tableId, replaces }: MissingRoute) => !existsIn(vpc, tableId) || replaces?.plannedBy;
  const commands = unique(routes.filter((route) => !isInTemplate(route)).map((route) => toCommand(vpc, route)));
  const changes = routes.filter(isInTemplate).flatMap((route) => toResource(vpc, route));
  const { library, cloudformation } = advice(stops[0], tables);
  const ended = (text: string, examples: number) => (examples > 0 ? `${text}, for example:` : `${text}.`);
  return {
    fix: {
      library: ended(library, commands.length),
      ...proposing(ended(cloudformation, commands.length + changes.length), changes),
    },
    commands,
  };
}

function advice({ block, flow, hop }: Stop<RouteBlock>, tables: string): FixTexts {
  if (block.cause === 'dead-target' && flow.to.role !== 'service') {
    const text = `Point that route of ${tables} at a target that exists`;
    return { library: text, cloudformation: text };
  }
  if (block.isReply && isCallers(flow)) {
    const rest = `to the ranges that have a route back, or route ${describeSite(block.peer)} in ${tables}`;
    return {
      library: `Narrow allowFrom ${rest}`,
      cloudformation: `Narrow the SecurityGroupIngress that admits these callers ${rest}`,
    };
  }
  if (hop.vpc) {
    const text = `Give ${tables} a route ${block.isReply ? 'back ' : ''}to ${describeSite(block.peer)} that works`;
    return { library: text, cloudformation: text };
  }
  if (flow.to.role === 'service') {
    const rest = `or give ${tables} a way out that works`;
    return {
      library: `Add endpoints for what is called (endpoints.create), ${rest}`,
      cloudformation: `Add an AWS::EC2::VPCEndpoint for each service that is called, ${rest}`,
    };
  }
  return {
    library: `Give ${tables} a route to ${flow.to.label} that works`,
    cloudformation: `Give ${tables} a route (AWS::EC2::Route) to ${flow.to.label} that works`,
  };
}

function missingRoutes(vpc: Vpc, { table, peer, destination, cause, isReply, via }: RouteBlock): MissingRoute[] {
  const isPublic = covers(publicPart(peer.ranges), peer.ranges);
  const target =
    (vpc.endpoints.some(({ id }) => id === via) ? via : undefined) ??
    (peer.inside ? 'local' : workingTarget(vpc, table, isPublic && !isReply));
  if (!target || (familyOf(peer.ranges[0]) === 6 && vpc.natGateways.has(target))) return [];

  // Routes for the one service whose addresses are known would leave the others blocked.
  if (peer.service && cause === 'wrong-gateway') return [];

  const wanted = (cause === 'dead-target' || cause === 'loop') && destination ? [destination] : peer.ranges;
  const cidrs = peer.service && cause === 'no-route' ? ['0.0.0.0/0'] : toCidrs(wanted);
  if (cidrs.length > MAX_ROUTES * MAX_ROUTES || (peer.service && cidrs.length > MAX_ROUTES)) return [];
  // One route for the callers' whole range is enough: the VPC's own, more specific, still wins.
  const whole = toCidrs([...wanted, ...vpc.ranges]);
  const routes =
    isReply && cause !== 'dead-target' && whole.length < cidrs.length
      ? whole.filter((cidr) => !toCidrs(vpc.ranges).includes(cidr))
      : cidrs;
  const usable = routes.filter(
    (cidr) =>
      !table.routes.some(
        (own) => own.targetId === target && !own.blackhole && own.range && toCidrs([own.range])[0] === cidr,
      ),
  );
  return usable.map((cidr) => ({
    tableId: table.id,
    cidr,
    target,
    replaces: table.routes.find(({ range, propagated }) => range && !propagated && toCidrs([range]).includes(cidr)),
  }));
}

function toCommand(vpc: Vpc, { tableId, cidr, target, replaces }: MissingRoute): string {
  return ec2(
    vpc,
    replaces ? 'replace-route' : 'create-route',
    ...['--route-table-id', tableId, isIpv6(cidr) ? '--destination-ipv6-cidr-block' : '--destination-cidr-block', cidr],
    ...(target === 'local' ? ['--local-target'] : [TARGETS[kindOf(vpc, target)].flag, target]),
  );
}

/** A template can name neither the local target nor its own VPC's main route table. */
function toResource(vpc: Vpc, { tableId, cidr, target, replaces }: MissingRoute): (Proposal | string)[] {
  if (target === 'local') return replaces?.plannedBy ? [`Remove ${replaces.plannedBy}.`] : [];
  if (isKnown(tableId) && !existsIn(vpc, tableId))
    return [
      `Put an AWS::EC2::RouteTable in its place, with an AWS::EC2::SubnetRouteTableAssociation and a route to ${target}.`,
    ];
  const resource = ec2Resource('Route', {
    RouteTableId: tableId,
    [isIpv6(cidr) ? 'DestinationIpv6CidrBlock' : 'DestinationCidrBlock']: cidr,
    [TARGETS[kindOf(vpc, target)].property]: target,
  });
  if (!replaces?.plannedBy) return [resource];
  const instead = `In place of ${replaces.plannedBy}:`;
  return [
    { cloudformation: `${instead} ${resource.cloudformation}`, terraform: `# ${instead}\n${resource.terraform}` },
  ];
}

function kindOf(vpc: Vpc, target: Id): string {
  return vpc.natGateways.has(target) ? 'nat' : String(target).slice(0, 3);
}

/** A way out that the VPC has. A table that exists cannot wait for a gateway that is yet to be created. */
function workingTarget(vpc: Vpc, table: RouteTable, toInternet: boolean): Id | undefined {
  const leavesTheVpc = (other: RouteTable | undefined, isPublic: boolean) =>
    other !== table &&
    other?.routes.some(
      ({ range, target, blackhole }) =>
        range?.first === 0n && !blackhole && (leadsElsewhere(target) || (isPublic && target === 'internet-gateway')),
    );
  const nat = [...vpc.natGateways.values()].find(
    ({ id, state, subnetId = '', isPublic }) =>
      (isKnown(id) || !existsIn(vpc, table.id)) &&
      state === 'available' &&
      leavesTheVpc(known(vpc.subnets.get(subnetId)?.routeTable), isPublic),
  );
  const routes = [...vpc.routeTables.values()].flatMap((other) => other.routes);
  const gateway = routes.find(
    ({ target, blackhole }) => (target === 'transit-gateway' || target === 'vpn-gateway') && !blackhole,
  );
  return (toInternet ? nat?.id : undefined) ?? known(gateway?.targetId);
}
