import { stopsOf } from '../../analysis/flows/stops';
import { groupBy, unique } from '../../base/collections';
import { capitalize, command, listOf } from '../../base/wording';
import { consequences } from '../consequences';
import { forOwnerOf } from '../owners';
import { Rule } from '../rule';

export const nameHasNoRecord: Rule = {
  id: 'name-has-no-record',
  severities: ['error', 'warning'],
  summary:
    'A private hosted zone takes a name that is called, and has no record for it. Registries and buckets need a wildcard.',
  *check({ flows, vpc }) {
    for (const [zone, stops] of groupBy(stopsOf(flows, 'name'), ({ block }) => block.zone)) {
      const hosts = unique(stops.map(({ block }) => block.host));
      const like = zone.records?.find(({ name }) => name === zone.name);
      const add = (Name: string) => ({
        Action: 'CREATE',
        ResourceRecordSet: { Name, Type: 'CNAME', TTL: 60, ResourceRecords: [{ Value: like ? zone.name : 'TARGET' }] },
      });
      // A zone's own name cannot have a CNAME.
      const Changes = hosts.filter((host) => host !== zone.name).map(add);
      yield forOwnerOf(zone, vpc, {
        ...consequences(stops),
        detail: `${capitalize(stops[0].hop.detail())}, so the name does not resolve.`,
        fix: `Add a record for ${listOf(hosts)} or, if there is one by now, take the snapshot again${Changes.length > 0 ? ':' : '.'}`,
        commands:
          Changes.length > 0
            ? [
                command(
                  'aws',
                  'route53',
                  'change-resource-record-sets',
                  '--hosted-zone-id',
                  zone.id,
                  '--change-batch',
                  JSON.stringify({ Changes }),
                ),
              ]
            : [],
      });
    }
  },
};
