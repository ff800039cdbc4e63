import { groupBy } from '../../base/collections';
import { listOf } from '../../base/wording';
import { stackOf } from '../../model/ownership';
import { Id } from '../../model/part';
import { Rule } from '../rule';

export const endpointOfAnotherStack: Rule = {
  id: 'endpoint-of-another-stack',
  severities: ['info'],
  summary: 'The cluster leans on endpoints that another stack owns, and loses them if that stack is destroyed.',
  *check({ vpc, flows }) {
    const isUsed = (id: Id) => flows.some(({ hops }) => hops.some(({ resource }) => resource === id));
    const borrowed = vpc.endpoints.filter(({ id, planned, tags }) => !planned && stackOf(tags) && isUsed(id));
    for (const [stack, endpoints] of groupBy(borrowed, ({ tags }) => stackOf(tags))) {
      yield {
        headline: `This cluster leans on endpoints of the stack ${stack}`,
        detail: `It uses ${listOf(
          endpoints.map(({ id, service }) => `${id} (${service})`),
          Infinity,
        )}.`,
        fix: {
          library: `If ${stack} is destroyed, take a new snapshot and deploy again at once, so that this stack creates its own.`,
          cloudformation: `Before ${stack} is destroyed, plan to replace each with an AWS::EC2::VPCEndpoint of your own.`,
        },
        resources: endpoints.map(({ id }) => id),
      };
    }
  },
};
