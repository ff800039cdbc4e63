import { InputError } from '../base/input-error';
import { reportAsHosts } from '../report/hosts';
import { Report } from '../rules/findings';
import { requireSnapshotUsed } from '../rules/judge';
import { judgeStacks } from '../rules/judge-stacks';
import { GateOptions } from './gate/flags';
import { loadFlows } from './gate/flows';
import { printReport } from './gate/print-report';
import { readGate } from './gate/read-gate';
import { loadTargets, loadWithPlaceholders, TargetOptions, unanswered } from './target';
import { EXIT, Terminal } from './terminal';

export interface CheckOptions extends GateOptions, TargetOptions {
  readonly previous?: string;
  readonly hosts?: boolean;
}

export async function check(terminal: Terminal, targets: readonly string[], options: CheckOptions): Promise<number> {
  const gate = await readGate(options);
  // A placeholder would read as a change from what is deployed.
  const load = options.previous === undefined ? loadWithPlaceholders : loadTargets;
  const input = { ...(await load(targets, options)), declaredFlows: await loadFlows(options.flows) };
  const previous = options.previous === undefined ? undefined : await loadTargets([options.previous], options);
  if (previous && [...input.stacks, ...previous.stacks].some(({ terraform }) => terraform))
    throw new InputError(
      'A Terraform plan holds what is deployed, so its update is always judged. Leave out --previous.',
    );
  const isUpdate = previous || input.stacks.some(({ terraform }) => terraform?.deployed);
  const report = isUpdate
    ? (await import('../rules/judge-update')).judgeUpdate(input, previous?.stacks.map(({ template }) => template) ?? [])
    : judgeStacks(input);
  for (const { rendering } of report.clusters)
    if (rendering?.lookupOfVpc) throw unanswered(targets.join(', '), rendering.lookupOfVpc);
  for (const snapshot of input.snapshots ?? []) requireSnapshotUsed(report, snapshot);
  if (options.hosts) return printHosts(terminal, report);
  return printReport(terminal, report, gate, options.format);
}

function printHosts(terminal: Terminal, report: Report): number {
  if (report.clusters.length === 0)
    throw new InputError(
      "The targets hold no EKS cluster, so there are no hosts to list. Give the cluster's template.",
    );
  if (report.clusters.some(({ vpc }) => !vpc.region))
    throw new InputError("AWS's hosts depend on the region, which is not known. Give --snapshot.");
  terminal.out(reportAsHosts(report));
  return EXIT.ok;
}
