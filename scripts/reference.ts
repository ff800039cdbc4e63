import { JsonSchema } from '@valibot/to-json-schema';
import { describeTraffic } from '../lib/base/traffic';
import { INPUT_KEYS } from '../lib/catalog/addon-identity';
import { AddonFacts } from '../lib/catalog/feature';
import { ADDONS, FEATURES } from '../lib/catalog/lookup';
import { isServiceNeed, Need } from '../lib/catalog/needs';
import { DNS_ATTRIBUTES, SNAPSHOT_PERMISSIONS, VPC_CALLS } from '../lib/cli/capture/vpc-calls';
import { DOCTOR_PERMISSIONS } from '../lib/cli/doctor/read-cluster';
import { LEFTOVERS_PERMISSIONS } from '../lib/cli/leftovers/find';
import { clusterRules } from '../lib/rules/cluster-rules';
import { INPUT_RULES } from '../lib/rules/input';
import { LIVE_RULES } from '../lib/rules/live';
import { Rule } from '../lib/rules/rule';
import { UPDATE_RULES } from '../lib/rules/update';
import { cleanSchema } from './editor-schema';

function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[]) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [line(header), line(header.map(() => '---')), ...rows.map(line)].join('\n');
}

export interface ConfigKey {
  /** Such as `nodeGroups.NAME.taints[].key`. */
  readonly path: string;
  readonly isRequired: boolean;
  readonly schema: JsonSchema;
}

export function configKeys(parent = cleanSchema(), prefix = ''): ConfigKey[] {
  const { properties, items, additionalProperties, required = [] } = parent;
  if (typeof items === 'object') return configKeys(items as JsonSchema, `${prefix}[]`);
  if (typeof additionalProperties === 'object') return configKeys(additionalProperties, `${prefix}.NAME`);
  return Object.entries(properties ?? {}).flatMap(([key, schema]) => {
    if (typeof schema !== 'object' || key === '$schema') return [];
    const path = prefix ? `${prefix}.${key}` : key;
    return [{ path, isRequired: required.includes(key), schema }, ...configKeys(schema, path)];
  });
}

function keyRow({ path, isRequired, schema }: ConfigKey): string[] {
  return [`\`${path}\`${isRequired ? ' (required)' : ''}`, typeName(schema), schema.description ?? ''];
}

function typeName({ type, items, enum: options }: JsonSchema): string {
  if (options && typeof options[0] === 'string') return options.join(', ');
  if (type === 'array') return `list of ${typeName(items as JsonSchema)}`;
  return { object: 'map', boolean: 'true, false', integer: 'number', number: 'number' }[String(type)] ?? 'text';
}

function policy(actions: readonly string[]): string {
  const document = { Version: '2012-10-17', Statement: [{ Effect: 'Allow', Action: actions, Resource: '*' }] };
  return ['```json', JSON.stringify(document, undefined, 2), '```'].join('\n');
}

const BEYOND_COMMANDS = String.raw`
# Past the VPC's edge. What is denied is left out.
keep() { local file=$1.json; shift; "$@" > "$file" || rm "$file"; }
ids() { "$@" --output text | tr '\t' '\n' | grep -v '^None$' || true; }
keep Peerings aws ec2 describe-vpc-peering-connections
keep VpcAttachments aws ec2 describe-transit-gateway-vpc-attachments
keep Attachments aws ec2 describe-transit-gateway-attachments
if [ -f Attachments.json ]; then
  keep TransitTables aws ec2 describe-transit-gateway-route-tables
  for id in $(grep -o 'tgw-rtb-[0-9a-f]*' Attachments.json | sort -u); do
    keep "$id" aws ec2 search-transit-gateway-routes --transit-gateway-route-table-id "$id" \
      --filters Name=state,Values=active,blackhole --no-paginate --query "{TransitGatewayRouteTables: [{
        TransitGatewayRouteTableId: '$id', Routes: Routes, AdditionalRoutesAvailable: !!(AdditionalRoutesAvailable || NextToken)}]}"
  done
fi
keep Exclusions aws ec2 describe-vpc-block-public-access-exclusions --max-results 1000
if [ -f Exclusions.json ]; then keep PublicAccess aws ec2 describe-vpc-block-public-access-options; fi
keep Rules aws route53resolver list-resolver-rules
if [ -f Rules.json ]; then
  keep RuleAssociations aws route53resolver list-resolver-rule-associations --filters Name=VPCId,Values="$VPC"
fi
keep Zones aws route53 list-hosted-zones-by-vpc --vpc-id "$VPC" --vpc-region "$AWS_DEFAULT_REGION"
ids aws route53 list-hosted-zones-by-vpc --vpc-id "$VPC" --vpc-region "$AWS_DEFAULT_REGION" --query \
  "HostedZoneSummaries[?Owner.OwningAccount && (contains(Name, 'amazonaws.') || ends_with(Name, 'api.aws.'))]
    .join(' ', [HostedZoneId, Name, Owner.OwningAccount])" | while read -r id name owner; do
  keep "$id" aws route53 list-resource-record-sets --hosted-zone-id "$id" --query "{HostedZoneSummaries: [{
    HostedZoneId: '$id', Name: '$name', Owner: {OwningAccount: '$owner'}, ResourceRecordSets: ResourceRecordSets}]}"
done
for firewall in $(ids aws network-firewall list-firewalls --vpc-ids "$VPC" --query 'Firewalls[].FirewallArn'); do
  keep "firewall-$(basename "$firewall")" aws network-firewall describe-firewall --firewall-arn "$firewall" --query '{Firewalls: [@]}'
done
arns() { cat ./*.json | grep -o "arn:[^\"]*:$1/[^\"]*" | sort -u; }
for arn in $(arns firewall-policy); do
  keep "policy-$(basename "$arn")" aws network-firewall describe-firewall-policy --firewall-policy-arn "$arn" --query '{FirewallPolicies: [@]}'
done
for arn in $(arns 'state[a-z]*-rulegroup'); do
  keep "$(echo "$arn" | tr :/ --)" aws network-firewall describe-rule-group --rule-group-arn "$arn" --query '{RuleGroups: [@]}'
done`;

function folderCommands(): string {
  const lines = VPC_CALLS.map(({ key, action, filter, flags }) => {
    const name = action.replace(/(?<=.)[A-Z]/g, '-$&').toLowerCase();
    const narrowed =
      filter?.[1] === 'vpc'
        ? `--${key === 'NatGateways' ? 'filter' : 'filters'} Name=${filter[0]},Values="$VPC"`
        : undefined;
    return ['aws ec2', name, narrowed, flags, `> ${key}.json`].filter(Boolean).join(' ');
  });
  const attributes = DNS_ATTRIBUTES.map(
    (name) => `aws ec2 describe-vpc-attribute --vpc-id "$VPC" --attribute ${name} > ${name}.json`,
  );
  const entries = [
    "for id in $(cat SecurityGroups.json RouteTables.json | grep -o '\"pl-[0-9a-f]*' | tr -d '\"' | sort -u); do",
    '  aws ec2 get-managed-prefix-list-entries --prefix-list-id "$id" \\',
    '    --query "{PrefixLists: [{PrefixListId: \'$id\', Cidrs: Entries[].Cidr}]}" > "$id.json"',
    '  aws ec2 describe-managed-prefix-lists --prefix-list-ids "$id" > "$id-size.json" || rm "$id-size.json"',
    'done',
  ];
  return [
    '```sh',
    'export AWS_DEFAULT_OUTPUT=json',
    ...lines,
    ...attributes,
    ...entries,
    BEYOND_COMMANDS.trim(),
    '```',
  ].join('\n');
}

function ruleTable(rules: readonly Rule<never>[]): string {
  return table(
    ['Rule', 'Severity', 'Finds'],
    rules.map(({ id, severities, summary }) => [`\`${id}\``, severities.join(', '), summary]),
  );
}

function rowsOfNeeds(cellsOf: (need: Need) => string[] | undefined): string[][] {
  return FEATURES.flatMap(({ name, needs }) =>
    needs.flatMap((need) => {
      const cells = cellsOf(need);
      return cells ? [[name, need.from, ...cells]] : [];
    }),
  );
}

const STAGES = {
  'before-nodes': 'Before any node',
  'with-compute': 'With the first nodes or Fargate profile',
  'with-nodes': 'With the first nodes',
  'on-demand': 'When a feature needs it',
};

function addonRow({ name, addon }: { name: string; addon: AddonFacts }): string[] {
  const { stage, isDispensable, namespace = 'kube-system', identities = [], prerequisites = [] } = addon;
  const code = (texts: readonly string[]) => texts.map((text) => `\`${text}\``).join(', ');
  const after = prerequisites.length > 0 ? `, after ${code(prerequisites)}` : '';
  return [
    code([name]),
    `${stage ? STAGES[stage] : 'When you name it'}${isDispensable ? ', unless `enabled: false`' : after}`,
    code([namespace]),
    code(identities.map(({ serviceAccount }) => serviceAccount)),
    code(identities.flatMap((identity) => identity.awsPolicies?.({ ipv6: false }, {}) ?? [])),
    code(identities.flatMap(({ inputs = [] }) => inputs.map((input) => INPUT_KEYS[input]))),
  ];
}

/** By the name that a page gives in its marker. */
export const TABLES: Record<string, () => string> = {
  'snapshot-policy': () => policy(SNAPSHOT_PERMISSIONS),
  'snapshot-commands': folderCommands,
  config: () => table(['Key', 'Value', 'Meaning'], configKeys().map(keyRow)),
  rules: () => ruleTable([...clusterRules(), ...INPUT_RULES].sort((a, b) => (a.id < b.id ? -1 : 1))),
  'change-rules': () => ruleTable(UPDATE_RULES),
  'doctor-rules': () => ruleTable(LIVE_RULES),
  'doctor-policy': () => policy(DOCTOR_PERMISSIONS),
  'leftovers-policy': () => policy(LEFTOVERS_PERMISSIONS),
  ports: () =>
    table(
      ['Feature', 'From', 'To', 'Traffic', 'Why', 'If blocked'],
      rowsOfNeeds((need) => {
        if (isServiceNeed(need)) return undefined;
        const traffic = typeof need.traffic === 'string' ? `each ${need.traffic} port` : describeTraffic(need.traffic);
        return [need.to, traffic, need.why, need.optional ? 'warning' : 'error'];
      }),
    ),
  services: () =>
    table(
      ['Feature', 'From', 'Service', 'Why'],
      rowsOfNeeds((need) => (isServiceNeed(need) ? [`\`${need.service}\``, need.why] : undefined)),
    ),
  addons: () =>
    table(
      ['Add-on', 'Installed', 'Namespace', 'Service accounts', 'AWS managed policies', 'Inputs'],
      [...ADDONS.values()].map(addonRow),
    ),
};
