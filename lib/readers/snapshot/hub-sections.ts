// The readers of a landing zone, which load together when a snapshot first holds one.
export { readFirewalls } from './firewall/firewalls';
export { readTransit } from './transit';
