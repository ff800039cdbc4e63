import { describeFlow, stopsOf } from '../../analysis/flows/stops';
import { nameInArn, placeInArn } from '../../base/arns';
import { groupBy, unique } from '../../base/collections';
import { command, listOf } from '../../base/wording';
import { asListed } from '../../catalog/hosts';
import { consequences } from '../consequences';
import { forOwnerOf } from '../owners';
import { Rule } from '../rule';

export const firewallBlocks: Rule = {
  id: 'firewall-blocks',
  severities: ['error', 'warning'],
  summary: 'AWS Network Firewall drops a flow: a domain list lacks its host, or a rule or a default action drops it.',
  *check({ flows, vpc }) {
    for (const stops of groupBy(stopsOf(flows, 'firewall'), ({ block }) => block.rule).values()) {
      const { firewall, rule } = stops[0].block;
      const domains = unique(stops.flatMap(({ block }) => block.hosts).map(asListed));
      const wanted =
        domains.length > 0
          ? listOf(domains, Infinity)
          : listOf(
              stops.map(({ flow }) => describeFlow(flow)),
              3,
            );
      const list =
        rule?.list ?? firewall.policy?.stateful.find((own) => own.list?.allows && rule?.phase === 'established')?.list;
      const change = list
        ? `${list.allows ? 'Add' : 'Remove'} ${wanted} ${list.allows ? 'to' : 'from'} the Targets of ${nameInArn(list.arn)}`
        : `Pass ${wanted} ahead of ${rule?.name}`;
      yield forOwnerOf(firewall, vpc, {
        ...consequences(stops),
        detail: unique(stops.map(({ hop }) => `${hop.detail()}.`))
          .slice(0, 3)
          .join(' '),
        fix: list?.allows && domains.length > 0 ? `${change}:` : `${change}.`,
        commands: list?.allows && domains.length > 0 ? addTargets(list.arn, domains) : [],
      });
    }
  },
};

/** A rule group is updated whole, so it is read, changed and written back. */
function addTargets(arn: string, domains: readonly string[]): string[] {
  const run = (action: string) =>
    command('aws', 'network-firewall', action, '--rule-group-arn', arn, '--region', placeInArn(arn).region ?? 'REGION');
  const change = command('jq', `.RuleGroup | .RulesSource.RulesSourceList.Targets += ${JSON.stringify(domains)}`);
  return [
    `GROUP=$(${run('describe-rule-group')} --output json)`,
    `${run('update-rule-group')} --update-token "$(jq -r .UpdateToken <<< "$GROUP")" --rule-group "$(${change} <<< "$GROUP")"`,
  ];
}
