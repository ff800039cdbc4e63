// Written by `npm run generate` from this folder's files.
import { endpointOutOfReach } from './endpoint-out-of-reach';
import { endpointPolicyBlocks } from './endpoint-policy-blocks';
import { firewallBlocks } from './firewall-blocks';
import { nameHasNoRecord } from './name-has-no-record';
import { networkAclBlocks } from './network-acl-blocks';
import { peeringBlocks } from './peering-blocks';
import { publicAccessBlocked } from './public-access-blocked';
import { routeBlocks } from './route-blocks';
import { securityGroupBlocks } from './security-group-blocks';
import { serviceUnreachable } from './service-unreachable';
import { transitBlocks } from './transit-blocks';

export const BLOCK_RULES = [
  endpointOutOfReach,
  endpointPolicyBlocks,
  firewallBlocks,
  nameHasNoRecord,
  networkAclBlocks,
  peeringBlocks,
  publicAccessBlocked,
  routeBlocks,
  securityGroupBlocks,
  serviceUnreachable,
  transitBlocks,
];
