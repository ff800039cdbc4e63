import { groupBy, memoizedWeakly } from '../../base/collections';
import { describeTraffic, Traffic } from '../../base/traffic';
import { isKnown, known } from '../../base/value';
import { listOf, named } from '../../base/wording';
import { Acl, Direction } from '../../model/filters';
import { Subnet, UNKNOWN_ACL } from '../../model/vpc';
import { filter } from './filter';
import { Hop, unknownHop } from './hop';
import { describeSite, Site } from './site';

/** EC2 numbers its own final denials above this. */
export const LAST_RULE_NUMBER = 32766;

/** ACLs are ordered and stateless, so a reply is judged like any other packet. */
export function judgeAcl(
  subnet: Subnet | undefined,
  direction: Direction,
  peer: Site,
  traffic: Traffic,
  isReply = false,
): Hop {
  const acl = known(subnet?.acl);
  if (!subnet || !acl) return unknownHop('network-acl', subnet?.id ?? 'a subnet', `${UNKNOWN_ACL} are not known`);

  const { verdict, stopped, decidedBy } = filter(orderedRules(acl).get(direction) ?? [], peer, traffic);
  const numbers = () => decidedBy.map((rule) => rule.number).filter((number) => number <= LAST_RULE_NUMBER);
  const far = verdict === 'blocked' ? { ...peer, ranges: stopped } : peer;
  const what = () => {
    const packets = isReply ? `replies on ${describeTraffic(traffic)}` : describeTraffic(traffic);
    return `${packets} ${direction === 'ingress' ? 'in from' : 'out to'} ${describeSite(far)}`;
  };
  const rules = () => {
    const listed = listOf(numbers().map(String), 3);
    return listed ? `rule ${listed}` : 'no rule allows it';
  };
  const hop = (detail: Hop['detail']): Hop => ({
    kind: 'network-acl',
    resource: acl.id,
    subnetId: subnet.id,
    verdict,
    detail,
  });

  if (verdict === 'unknown') {
    return hop(() => `whether ${named(acl)} passes it depends on addresses or rules that are not known`);
  }
  if (verdict === 'allowed') return hop(() => `${named(acl)} lets ${what()} (${rules()})`);
  const denying = numbers();
  const ruleNumber = denying.length > 0 ? Math.min(...denying) : undefined;
  return {
    ...hop(() => `${named(acl)} does not let ${what()} (${rules()})`),
    block: { kind: 'network-acl', acl, direction, isReply, traffic, peer: far, ruleNumber },
  };
}

const orderedRules = memoizedWeakly(({ entries }: Acl) =>
  groupBy([...entries].sort((a, b) => a.number - b.number).map(toRule), ({ direction }) => direction),
);

function toRule({ range, ...entry }: Acl['entries'][number]) {
  return { ...entry, ranges: isKnown(range) ? [range] : undefined, doubtful: !isKnown(range) };
}
