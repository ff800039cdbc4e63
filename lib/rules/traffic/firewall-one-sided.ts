import { describeFlow } from '../../analysis/flows/stops';
import { present, unique } from '../../base/collections';
import { ec2 } from '../ec2-commands';
import { forOwnerOf } from '../owners';
import { Rule } from '../rule';

export const firewallOneSided: Rule = {
  id: 'firewall-one-sided',
  severities: ['warning'],
  summary: 'Requests and replies pass different endpoints of Network Firewall, which needs to see both.',
  *check({ flows, vpc }) {
    const split = flows.filter(({ hops }) => hops.some(({ isOneSided }) => isOneSided));
    if (split.length === 0) return;
    const hops = split.flatMap((flow) => flow.hops);
    const endpointIds = unique(hops.filter(({ isOneSided }) => isOneSided).map(({ resource }) => resource));
    const inspected = hops.find(({ kind, isOneSided }) => kind === 'firewall' && !isOneSided)?.vpc ?? vpc;
    const gatewayIds = [...inspected.routeTables.values()].flatMap(({ routes }) =>
      routes.map(({ targetId }) => targetId),
    );
    const attachments = present(unique(gatewayIds).map((id) => vpc.beyond?.attachmentOf(id, inspected.id)));
    const wanting = inspected === vpc ? [] : attachments.filter(({ hasApplianceMode }) => !hasApplianceMode);
    yield forOwnerOf(inspected, vpc, {
      headline: `A firewall may drop ${describeFlow(split[0])}`,
      detail: unique(hops.filter(({ isOneSided }) => isOneSided).map((hop) => `${hop.detail()}.`))
        .slice(0, 3)
        .join(' '),
      fix: `Route the replies back through the endpoint that the requests pass${wanting.length > 0 ? '. Between Availability Zones, that takes appliance mode:' : '.'}`,
      commands: wanting.map(({ id }) =>
        ec2(
          vpc,
          'modify-transit-gateway-vpc-attachment',
          '--transit-gateway-attachment-id',
          id,
          '--options',
          'ApplianceModeSupport=enable',
        ),
      ),
      resources: endpointIds,
    });
  },
};
