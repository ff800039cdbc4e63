import { memoizedWeakly } from '../../base/collections';
import { subtract } from '../../base/spans';
import { Traffic } from '../../base/traffic';
import { Direction } from '../../model/filters';
import { Vpc } from '../../model/vpc';
import { judgeAcl } from './acls';
import { unjudgedReplies } from './forwarders/delivery';
import { judgeRoutes } from './forwarding';
import { Call, Hop, unknownHop } from './hop';
import { judgeGroups } from './security-groups';
import { joinSites, Site } from './site';

/** Sites of one subnet, and far addresses that lie outside it. */
interface Crossing {
  readonly site: Site;
  readonly peer: Site;
}

/**
 * Every control between two sets of sites, in the order that a packet and its reply meet them.
 * It goes on past a block, so that one run shows everything that must change.
 *
 * A control reads only its own side and the far address. So each is judged once against the whole
 * far side, and the cost grows with the number of sites, not of pairs.
 */
export function trace(vpc: Vpc, from: readonly Site[], to: readonly Site[], traffic: Traffic, call?: Call): Hop[] {
  if (from.length === 0 || to.length === 0) return [];
  const [outward, inward] = [crossings(vpc, from, to), crossings(vpc, to, from)];
  const reply = (sender: Site): Traffic => ({ ...traffic, ports: sender.replyPorts });
  const outsideOnly = from.some((site) => !site.inside) && to.some((site) => !site.inside);

  const routes =
    (isReply: boolean) =>
    ({ site, peer }: Crossing) =>
      // With no address to look up, a peer inside the VPC is taken to be on the local route.
      peer.inside && peer.somewhere ? [] : judgeRoutes({ vpc, site, traffic, isReply, call }, peer);
  const ways = outward.flatMap(routes(false));
  const unjudged = unjudgedReplies(ways);

  return [
    ...groupHops(vpc, from, 'egress', to, traffic),
    ...outward.map(({ site, peer }) => judgeAcl(site.subnet, 'egress', peer, traffic)),
    ...ways,
    ...(outsideOnly ? [unknownHop('gateway', vpc.id, 'traffic between addresses outside the VPC cannot be seen')] : []),
    ...inward.map(({ site, peer }) => judgeAcl(site.subnet, 'ingress', asSeen(peer), traffic)),
    ...groupHops(vpc, to, 'ingress', from, traffic),
    ...inward.map(({ site, peer }) => judgeAcl(site.subnet, 'egress', asSeen(peer), reply(peer), true)),
    ...inward.flatMap(routes(true)),
    ...outward.flatMap(({ site, peer }) =>
      unjudged(site, peer).map((rest) => judgeAcl(site.subnet, 'ingress', rest, reply(site), true)),
    ),
  ];
}

export function groupHops(
  vpc: Vpc,
  near: readonly Site[],
  direction: Direction,
  far: readonly Site[],
  traffic: Traffic,
): Hop[] {
  const peers = byGroups(far);
  return byGroups(near).flatMap((site) => judgeGroups(vpc, site, direction, peers, traffic));
}

function asSeen(sender: Site): Site {
  return sender.clients ? { ...sender, ...sender.clients } : sender;
}

// A party is an end of many flows, so its sites are joined once.
const byGroups = memoizedWeakly((sites: readonly Site[]) => joinSites(sites, (site) => [site.inside, site.groupIds]));
const farSide = memoizedWeakly((sites: readonly Site[]) =>
  joinSites(sites, (site) => [site.inside, site.replyPorts.first, site.somewhere && site.subnet?.id]),
);

const crossings = memoizedWeakly((vpc: Vpc, near: readonly Site[], far: readonly Site[]): Crossing[] =>
  bySubnet(vpc, near).flatMap((site) => beyondSubnet(site, farSide(far)).map((peer) => ({ site, peer }))),
);

/** Another VPC's groups are met on the way, and may name the sender's. */
function bySubnet({ beyond }: Vpc, sites: readonly Site[]): Site[] {
  const inside = sites.filter((site) => site.inside);
  return joinSites(inside, (site) => [
    site.subnet?.id,
    site.hasPublicAddress,
    site.replyPorts.first,
    beyond && site.groupIds,
  ]);
}

/** Traffic that stays in one subnet meets neither its ACL nor its route table. */
function beyondSubnet({ subnet }: Site, far: readonly Site[]): Site[] {
  if (!subnet) return [...far];
  return far.flatMap((peer) => {
    if (peer.somewhere) return peer.subnet === subnet ? [] : peer;
    const ranges = subtract(peer.ranges, subnet.ranges);
    return ranges.length > 0 ? { ...peer, ranges } : [];
  });
}
