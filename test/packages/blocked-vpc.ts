import * as path from 'node:path';
import { readJson, ROOT } from '../support/files';

export const exampleVpc = () => readJson(path.join(ROOT, 'examples', 'vpc.json'));

/** The examples' VPC, with an ACL entry that drops DNS between subnets. */
export function blockedVpc() {
  const vpc = exampleVpc();
  const entry = { RuleNumber: 1, Egress: false, RuleAction: 'deny', Protocol: '17', CidrBlock: '0.0.0.0/0' };
  for (const { Entries } of vpc.NetworkAcls) Entries.push({ ...entry, PortRange: { From: 53, To: 53 } });
  return vpc;
}

export const BLOCKED = /Pods cannot resolve names: UDP 53[^]*network-acl-blocks/;
