import { stopsOf } from '../../analysis/flows/stops';
import { statementsOf } from '../../analysis/iam-policy';
import { groupBy, unique, uniqueBy } from '../../base/collections';
import { capitalize, listOf } from '../../base/wording';
import { consequences } from '../consequences';
import { ec2 } from '../ec2-commands';
import { forOwnerOf, vpcOf } from '../owners';
import { Rule } from '../rule';

export const endpointPolicyBlocks: Rule = {
  id: 'endpoint-policy-blocks',
  severities: ['error'],
  summary: "An endpoint's policy refuses a call that the cluster makes, such as reading ECR's layer bucket.",
  *check({ flows, vpc }) {
    for (const [endpoint, stops] of groupBy(stopsOf(flows, 'endpoint-policy'), ({ block }) => block.endpoint)) {
      const calls = uniqueBy(
        stops.map(({ block }) => block.call),
        (call) => JSON.stringify(call),
      );
      const wanted = listOf(
        calls.map(({ actions, resource }) => `${actions.join(', ')}${resource ? ` on ${resource}` : ''}`),
      );
      const added = calls.map(({ actions, resource = '*' }) => ({
        Effect: 'Allow',
        Principal: '*',
        Action: actions,
        Resource: resource,
      }));
      const policy = JSON.stringify({
        Version: '2012-10-17',
        Statement: [...(statementsOf(endpoint.policy) ?? []), ...added],
      });
      const isDenied = stops.some(({ block }) => block.explicit);
      const change = (place: string) =>
        isDenied
          ? `Exempt ${wanted} from the Deny in the ${place} of ${endpoint.id}.`
          : `Allow ${wanted} in the ${place} of ${endpoint.id}.`;
      yield forOwnerOf(vpcOf(stops[0], vpc), vpc, {
        ...consequences(stops),
        detail: unique(stops.map(({ hop }) => `${capitalize(hop.detail())}.`)).join(' '),
        fix: { library: change('policy'), cloudformation: change(endpoint.planned ? 'PolicyDocument' : 'policy') },
        commands:
          isDenied || endpoint.planned
            ? []
            : [ec2(vpc, 'modify-vpc-endpoint', '--vpc-endpoint-id', endpoint.id, '--policy-document', policy)],
      });
    }
  },
};
