import { known } from '../../base/value';
import { named } from '../../base/wording';
import { Route, RouteTarget } from '../../model/routes';
import { UNKNOWN_ROUTE_TABLE } from '../../model/vpc';
import { appliance } from './forwarders/appliance';
import { deliver } from './forwarders/delivery';
import { gatewayEndpoint } from './forwarders/gateway-endpoint';
import { egressOnlyGateway, internetGateway } from './forwarders/internet-gateway';
import { eitherWay, Forwarder, Journey, Leg, passed, stopped, subnetOf } from './forwarders/leg';
import { natGateway } from './forwarders/nat-gateway';
import { outOfSight } from './forwarders/out-of-sight';
import { doubted, Hop, unknownHop } from './hop';
import { describeDestination, route } from './routes';
import { describeSite, Site } from './site';

// eslint-disable-next-line @typescript-eslint/no-require-imports -- many VPCs have none of these
const pastTheEdge = (): typeof import('./forwarders/past-the-edge') => require('./forwarders/past-the-edge');

const FORWARDERS: Record<Exclude<RouteTarget, 'local'>, () => Forwarder> = {
  'internet-gateway': () => internetGateway,
  'egress-only-gateway': () => egressOnlyGateway,
  'nat-gateway': () => natGateway,
  'gateway-endpoint': () => gatewayEndpoint,
  'transit-gateway': () => pastTheEdge().transitGateway,
  'vpn-gateway': () => outOfSight,
  peering: () => pastTheEdge().peering,
  other: () => pastTheEdge().firewall,
};

/** Follows packets from a subnet's route table as far as can be seen. */
export function judgeRoutes(journey: Journey, peer: Site): Hop[] {
  const subnet = subnetOf(journey);
  const { tables = [] } = journey;
  const table = journey.table ?? known(subnet?.routeTable);
  if (!table && peer.inside && subnet?.routesLocally) return [];
  if (!table) return [unknownHop('route', subnet?.id ?? 'a subnet', `${UNKNOWN_ROUTE_TABLE} are not known`)];

  if (tables.includes(table.id)) {
    const detail = `${named(table)} sends ${describeSite(peer)} round in a loop`;
    return [
      stopped(
        { journey, table, peer, route: route(journey.vpc, table, peer)[0].route },
        'loop',
        'route',
        table.id,
        detail,
      ),
    ];
  }

  const next = { ...journey, tables: [...tables, table.id] };
  const parts = route(journey.vpc, table, peer);
  // S3 and DynamoDB call nobody, so a wide range of callers loses nothing by having no way back to their addresses.
  const callers = parts.filter((part) => part.route?.target !== 'gateway-endpoint');
  const branches = (journey.isReply && callers.length > 0 ? callers : parts).map((part) => {
    const hops = follow({ journey: next, table, route: part.route, peer: part.peer });
    if (!part.rival) return hops;
    const detail = `${table.id} has a route to ${describeDestination(part.rival)}, whose addresses are not known`;
    return [...doubted(hops), unknownHop('route', table.id, detail)];
  });
  return eitherWay(peer, branches);
}

function follow(leg: Leg): Hop[] {
  const { journey, table, route: taken, peer } = leg;
  if (!taken && peer.inside) return [passed(leg, 'route', table.id, () => 'the local route covers the VPC')];
  if (!taken) {
    const detail = `${named(table)} has no route${journey.isReply ? ' back' : ''} to ${describeSite(peer)}`;
    return [stopped(leg, 'no-route', 'route', table.id, detail)];
  }
  const sends = () =>
    `${named(table)} sends ${journey.isReply ? 'replies for ' : ''}${describeDestination(taken)} to ${taken.targetId}`;
  if (taken.blackhole)
    return [stopped(leg, 'dead-target', 'route', table.id, `${sends()}, which is gone (a blackhole)`)];
  if (taken.isDetached)
    return [stopped(leg, 'detached', 'route', table.id, `${sends()}, which is not attached to the VPC`)];
  return [passed(leg, 'route', table.id, sends), ...beyond(leg, taken)];
}

function beyond(leg: Leg, { target, targetId }: Route): Hop[] {
  const { journey, table, peer } = leg;
  const { vpc, home, request, isReply } = journey;
  if (target === 'local' && request && request.home !== vpc) {
    const detail = `${named(table)} keeps replies for ${describeSite(peer)} in ${vpc.id}, whose range overlaps that of ${request.home.id}`;
    return [stopped(leg, 'overlap', 'route', table.id, detail)];
  }
  if (target === 'local') return home || request ? deliver(journey, peer, judgeRoutes) : [];

  const isKnownFirewall = request && vpc.beyond?.firewallAt(targetId);
  const forwarder = peer.inside && !isKnownFirewall ? appliance : FORWARDERS[target]();
  if (isReply && forwarder.isOneWay) {
    const detail = `${named(table)} sends replies to ${targetId}, which passes only connections opened from inside`;
    return [stopped(leg, 'wrong-gateway', 'route', table.id, detail)];
  }
  if (
    home &&
    home !== vpc &&
    (target === 'gateway-endpoint' || target === 'internet-gateway' || target === 'egress-only-gateway')
  ) {
    const detail = `${named(table)} sends ${isReply ? 'replies' : 'it'} to ${targetId}, which serves only the addresses of ${vpc.id}`;
    return [stopped(leg, 'wrong-gateway', 'route', table.id, detail)];
  }
  return forwarder.forward(leg, targetId, judgeRoutes);
}
