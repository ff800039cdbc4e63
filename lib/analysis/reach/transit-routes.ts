import { oncePerObject } from '../../base/collections';
import { compare, intersect, Span, subtract } from '../../base/spans';
import { TransitRoute, TransitTable } from '../../model/transit';

export interface TransitPart {
  readonly ranges: readonly Span[];
  readonly route?: TransitRoute;
}

/** Among equal prefixes, the lowest wins. */
const RANKS: Record<TransitRoute['kind'], number> = { static: 0, 'prefix-list': 1, propagated: 2 };

// A table may hold ten thousand routes, and most flows ask it the same.
const answersOf = oncePerObject((_table: TransitTable) => new Map<string, TransitPart[]>());

/** Splits addresses by the route that they take. */
export function lookUp(table: TransitTable, ranges: readonly Span[]): TransitPart[] {
  const answers = answersOf(table);
  const key = ranges.map(({ first, last }) => `${first}-${last}`).join();
  const parts = answers.get(key) ?? byRoute(table, ranges);
  answers.set(key, parts);
  return parts;
}

function byRoute({ routes }: TransitTable, ranges: readonly Span[]): TransitPart[] {
  const parts: TransitPart[] = [];
  let rest = ranges;
  for (const route of routesNear(routes, ranges).sort(byPriority)) {
    const taken = intersect(rest, [route.range]);
    if (taken.length === 0) continue;
    parts.push({ ranges: taken, route });
    rest = subtract(rest, taken);
    if (rest.length === 0) return parts;
  }
  return [...parts, { ranges: rest }];
}

function routesNear(routes: readonly TransitRoute[], ranges: readonly Span[]): TransitRoute[] {
  return routes.filter(({ range }) => {
    for (let index = 0; index < ranges.length; index++)
      if (range.first <= ranges[index].last && ranges[index].first <= range.last) return true;
    return false;
  });
}

/** Longest prefix first. */
function byPriority(a: TransitRoute, b: TransitRoute): number {
  return compare(a.range.last - a.range.first, b.range.last - b.range.first) || RANKS[a.kind] - RANKS[b.kind];
}
