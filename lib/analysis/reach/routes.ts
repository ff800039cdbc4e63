import { publicPart, toCidrs } from '../../base/addresses';
import { memoizedWeakly } from '../../base/collections';
import { compare, intersect, overlaps, Span, subtract } from '../../base/spans';
import { Text } from '../../base/text';
import { Route, RouteTable } from '../../model/routes';
import { rangesOfList, Vpc } from '../../model/vpc';
import { Site } from './site';

/** Part of a destination, and the route that it takes. */
export interface Routed {
  readonly peer: Site;
  readonly route?: Route;
  /** The table has another route, to addresses that are not known, which may be taken instead. */
  readonly rival?: Route;
}

/** Splits a destination by longest prefix. */
export function route(vpc: Vpc, table: RouteTable, peer: Site): Routed[] {
  const toService = table.routes.find((candidate) => peer.service && serviceBehind(vpc, candidate) === peer.service);
  if (toService && !rangesOf(vpc, toService)) return [{ peer, route: toService }];

  const routed: Routed[] = [];
  const add = (ranges: readonly Span[], taken?: Route) => {
    const part = { ...peer, ranges };
    routed.push({ peer: part, route: taken, rival: table.routes.find((other) => mayTake(vpc, other, part)) });
  };
  let rest = peer.ranges;
  for (const { candidate, range } of byPriority(vpc, table)) {
    if (!rest.some((part) => overlaps(part, range))) continue;
    // The VPC's own ranges win over propagated routes, however specific those are.
    const taken = intersect(rest, candidate.propagated ? subtract([range], vpc.ranges) : [range]);
    if (taken.length === 0) continue;
    add(taken, candidate);
    rest = subtract(rest, taken);
    if (rest.length === 0) break;
  }
  if (rest.length > 0) add(rest);
  return routed;
}

export function describeDestination({ range, prefixListId, service }: Route): string {
  return range ? toCidrs([range])[0] : String(service ?? prefixListId ?? 'a deploy-time range');
}

function serviceBehind(vpc: Vpc, candidate: Route): Text | undefined {
  return candidate.service ?? vpc.prefixLists.get(candidate.prefixListId ?? '')?.service;
}

function rangesOf(vpc: Vpc, { range, prefixListId }: Route): readonly Span[] | undefined {
  return range ? [range] : rangesOfList(vpc, prefixListId);
}

/** Longest prefix first. Among equals: static routes, then prefix lists, then propagated routes. */
const byPriority = memoizedWeakly((vpc: Vpc, table: RouteTable) => {
  const rank = (candidate: Route) => (candidate.propagated ? 2 : candidate.range ? 0 : 1);
  return table.routes
    .flatMap((candidate) => (rangesOf(vpc, candidate) ?? []).map((range) => ({ candidate, range })))
    .sort(
      (a, b) =>
        compare(a.range.last - a.range.first, b.range.last - b.range.first) || rank(a.candidate) - rank(b.candidate),
    );
});

function mayTake(vpc: Vpc, candidate: Route, peer: Site): boolean {
  if (peer.inside || rangesOf(vpc, candidate)) return false;
  if (serviceBehind(vpc, candidate)) return !peer.service && publicPart(peer.ranges).length > 0;
  return candidate.target !== 'gateway-endpoint' || (peer.service ?? 's3') === 's3';
}
