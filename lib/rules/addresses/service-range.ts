import { freeServiceRange, routedRanges } from '../../analysis/free-addresses';
import { describeRanges, parseRange, RFC_1918 } from '../../base/addresses';
import { covers, overlaps, sizeOf } from '../../base/spans';
import { Rule } from '../rule';

export const serviceRange: Rule = {
  id: 'service-range',
  severities: ['error', 'warning'],
  summary: 'The service range overlaps the VPC, or is one that EKS refuses. A warning if it hides a routed network.',
  *check({ cluster, vpc }) {
    const { serviceCidr = '' } = cluster;
    const range = parseRange(serviceCidr);
    if (!range) return;
    const finding = () => {
      const free = `a free private range, such as ${freeServiceRange(vpc) ?? 'a /16 that nothing routes'}`;
      return {
        fix: {
          library: `Set serviceCidr to ${free}.`,
          cloudformation: `Set KubernetesNetworkConfig.ServiceIpv4Cidr to ${free}.`,
        },
        resources: [cluster.id],
      };
    };
    const size = sizeOf([range]);
    const inVpc = vpc.ranges.filter((own) => overlaps(own, range));
    // A summary route such as 10.0.0.0/8 does not say that these very addresses are in use.
    const routed = routedRanges(vpc).filter((other) => overlaps(other, range) && sizeOf([other]) <= size);

    if (!covers(RFC_1918, [range]) || size < 2n ** 8n || size > 2n ** 20n) {
      const detail = 'It must lie within 10.0.0.0/8, 172.16.0.0/12 or 192.168.0.0/16, and be from /24 to /12.';
      yield { ...finding(), headline: `EKS will refuse the service range ${serviceCidr}`, detail };
    } else if (inVpc.length > 0) {
      yield {
        ...finding(),
        headline: `EKS will refuse the service range ${serviceCidr}`,
        detail: `It overlaps ${describeRanges(inVpc)} of ${vpc.id}.`,
      };
    } else if (routed.length > 0) {
      const detail = `The VPC has a route to it, but pods take addresses in ${serviceCidr} for Services. The range cannot change later.`;
      yield { ...finding(), severity: 'warning', headline: `Pods will not reach ${describeRanges(routed)}`, detail };
    }
  },
};
