// The forwarders of a landing zone, which load together when a route first leads to one.
export { firewall } from './firewall';
export { peering } from './peering';
export { transitGateway } from './transit-gateway';
