import { oncePerObject } from '../../base/collections';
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

/**
 * Every control between two sets of sites, in the order that a packet and its reply meet them.
 * It goes on past a block, so that one run shows everything that must change.
 *
 * A control reads only its own side and the far address. So each is judged once against the whole
 * far side, and the cost grows with the number of sites, not of pairs.
 */
export function trace(vpc: Vpc, from: readonly Site[], to: readonly Site[], traffic: Traffic, call?: Call): Hop[] {
  if (from.length === 0 || to.length === 0) return [];
  const [senders, receivers] = [from, to].map(bySubnetIn(vpc));
  const [farSenders, farReceivers] = [farSide(from), farSide(to)];
  const reply = (sender: Site): Traffic => ({ ...traffic, ports: sender.replyPorts });
  const outsideOnly = from.some((site) => !site.inside) && to.some((site) => !site.inside);

  const each = (sites: readonly Site[], far: readonly Site[], judge: (site: Site, peer: Site) => Hop | Hop[]) =>
    sites.flatMap((site) => beyondSubnet(site, far).flatMap((peer) => judge(site, peer)));
  const routes = (isReply: boolean) => (site: Site, peer: Site) =>
    // With no address to look up, a peer inside the VPC is taken to be on the local route.
    peer.inside && peer.somewhere ? [] : judgeRoutes({ vpc, site, traffic, isReply, call }, peer);
  const ways = each(senders, farReceivers, routes(false));
  const unjudged = unjudgedReplies(ways);

  return [
    ...groupHops(vpc, from, 'egress', to, traffic),
    ...each(senders, farReceivers, (site, peer) => judgeAcl(site.subnet, 'egress', peer, traffic)),
    ...ways,
    ...(outsideOnly ? [unknownHop('gateway', vpc.id, 'traffic between addresses outside the VPC cannot be seen')] : []),
    ...each(receivers, farSenders, (site, peer) => judgeAcl(site.subnet, 'ingress', asSeen(peer), traffic)),
    ...groupHops(vpc, to, 'ingress', from, traffic),
    ...each(receivers, farSenders, (site, peer) => judgeAcl(site.subnet, 'egress', asSeen(peer), reply(peer), true)),
    ...each(receivers, farSenders, routes(true)),
    ...each(senders, farReceivers, (site, peer) =>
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
const byGroups = oncePerObject((sites: readonly Site[]) => joinSites(sites, (site) => [site.inside, site.groupIds]));
const bySubnetIn = oncePerObject((vpc: Vpc) => oncePerObject((sites: readonly Site[]) => bySubnet(vpc, sites)));
const farSide = oncePerObject((sites: readonly Site[]) =>
  joinSites(sites, (site) => [site.inside, site.replyPorts.first, site.somewhere && site.subnet?.id]),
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
