import { memoizedWeakly, present, unique, uniqueBy } from '../../base/collections';
import { cut, Span } from '../../base/spans';
import { Traffic } from '../../base/traffic';
import { known } from '../../base/value';
import { rangesOfList, rangesOfPeer, Vpc } from '../../model/vpc';
import { Verdict } from '../reach/hop';
import { Site } from '../reach/site';
import { Flow, Party } from './flow';

// A flow is blocked if it is for any address. One that must not get through is open if it is for any.

type Judge = (from: Party, to: Party | undefined, traffic: Traffic) => Flow;

const OPENNESS: readonly Verdict[] = ['blocked', 'unknown', 'allowed'];

/** The flow, with the hops of whichever of its pieces gets furthest. Each piece meets every rule whole, or not at all. */
export function mostOpen(vpc: Vpc, from: Party, to: Party | undefined, traffic: Traffic, judge: Judge): Flow {
  const groupIds = unique([...from.sites, ...(to?.sites ?? [])].flatMap((site) => site.groupIds));
  const rules = groupIds.flatMap((id) => vpc.securityGroups.get(id)?.rules ?? []);
  const edges = edgesOf(vpc);
  const ranges = [...edges.ranges, ...rules.flatMap((rule) => rangesOfPeer(vpc, rule))];
  const piecesOf = (site: Site) =>
    site.somewhere ? [site] : cut(site.ranges, ranges).map((own) => ({ ...site, ranges: own }));
  const portsIn = (ports: Span, knives: readonly Span[]) => cut([ports], knives).flat();

  const senders = from.sites
    .flatMap(piecesOf)
    .flatMap((site) => portsIn(site.replyPorts, edges.ports).map((replyPorts) => ({ ...site, replyPorts })));
  const receivers = to ? to.sites.flatMap(piecesOf).map((site) => ({ ...to, sites: [site] })) : [undefined];
  const protocols = traffic.protocol === 'all' ? ['tcp', 'udp'] : [traffic.protocol];
  const traffics = portsIn(traffic.ports, [...edges.ports, ...rules.map((rule) => rule.traffic.ports)]).flatMap(
    (ports) => protocols.map((protocol) => ({ protocol, ports })),
  );

  let best = judge(from, to, traffic);
  for (const site of senders) {
    for (const receiver of receivers) {
      for (const piece of traffics) {
        if (best.verdict === 'allowed') return best;
        const flow = judge({ ...from, sites: [site], podSites: undefined, podExits: undefined }, receiver, piece);
        if (OPENNESS.indexOf(flow.verdict) > OPENNESS.indexOf(best.verdict)) best = flow;
      }
    }
  }
  return best;
}

/** Wherever a NACL or a route table may begin to treat packets differently. */
const edgesOf = memoizedWeakly((vpc: Vpc) => {
  const entries = [...vpc.acls.values()].flatMap((acl) => acl.entries);
  const routes = [...vpc.routeTables.values()].flatMap((table) => table.routes);
  const distinct = (spans: Span[]) => uniqueBy(spans, ({ first, last }) => `${first} ${last}`);
  return {
    ranges: distinct([
      ...present([...entries, ...routes].map(({ range }) => known(range))),
      ...routes.flatMap(({ prefixListId }) => rangesOfList(vpc, prefixListId) ?? []),
    ]),
    ports: distinct(entries.map(({ traffic }) => traffic.ports)),
  };
});
