// What fails a run, once the user has said what they accept.
import { unique } from '../base/collections';
import { count } from '../base/wording';
import { Acknowledgement, findAcknowledgement } from '../model/acknowledgements';
import { EarlierFinding, knownFindings } from './baseline';
import { clusterRules } from './cluster-rules';
import { Finding, Report } from './findings';
import { locationsOf, portable } from './locations';

export type FailOn = 'error' | 'warning' | 'unknown';

export type Acknowledged = Pick<Acknowledgement, 'ruleId' | 'resource'>;

export interface Gate {
  readonly failOn: FailOn;
  readonly acknowledge: readonly Acknowledged[];
  readonly baseline?: readonly EarlierFinding[];
}

/** A report whose `findings` are only those that are neither acknowledged nor known. */
export interface Outcome extends Report {
  readonly gate: Gate;
  readonly known: readonly Finding[];
  /** Each as `RULE` or `RULE[resource]`. */
  readonly unusedAcknowledgements: readonly string[];
}

const REASON = 'Given with --acknowledge.';

export function applyGate(report: Report, gate: Gate = { failOn: 'error', acknowledge: [] }): Outcome {
  const isAcknowledged = (finding: Finding) => gate.acknowledge.some((own) => matches(own, finding));
  const open = report.findings.filter((finding) => !isAcknowledged(finding));
  const known = gate.baseline ? knownFindings(report, gate.baseline) : new Set();
  return {
    ...report,
    gate,
    findings: open.filter((finding) => !known.has(finding)),
    known: open.filter((finding) => known.has(finding)),
    acknowledged: [
      ...report.acknowledged,
      ...report.findings.filter(isAcknowledged).map((finding) => ({ ...finding, reason: REASON })),
    ],
    unusedAcknowledgements: unique(
      unused(report, gate).map(({ ruleId, resource }) => (resource ? `${ruleId}[${resource}]` : ruleId)),
    ),
  };
}

export function passes(outcome: Outcome): boolean {
  return !outcome.findings.some((finding) => fails(outcome, finding)) && !failureOfFlows(outcome);
}

export function fails({ gate }: Outcome, { severity }: Finding): boolean {
  return severity === 'error' || (severity === 'warning' && gate.failOn === 'warning');
}

/** Why the flows fail the run by themselves, if they do. */
export function failureOfFlows({ gate, clusters }: Outcome): string | undefined {
  if (gate.failOn !== 'unknown') return undefined;
  const flows = clusters.flatMap((subject) => [...subject.flows, ...subject.forbiddenFlows]);
  if (flows.length === 0) return 'no flow was judged';
  const { length } = flows.filter(({ verdict }) => verdict === 'unknown');
  return length > 0 ? `${count(length, 'flow is', 'flows are')} unknown` : undefined;
}

function matches({ ruleId, resource }: Acknowledged, finding: Finding): boolean {
  if (ruleId !== finding.id) return false;
  if (resource === undefined || finding.resources.includes(resource)) return true;
  const path = resource.replace(/^\/|\/$/g, '');
  return (
    finding.paths.some((own) => `${own}/`.startsWith(`${path}/`)) ||
    locationsOf(finding).some(
      ({ file, logicalId }) => resource === logicalId || [file, `${file}:${logicalId}`].includes(portable(resource)),
    )
  );
}

function unused(report: Report, gate: Gate): Acknowledged[] {
  const all = [...report.findings, ...report.acknowledged];
  // An app also acknowledges the rules of other packs, and those that only an update raises.
  const written = report.acknowledgements.filter(({ ruleId }) => clusterRules().some(({ id }) => id === ruleId));
  return [
    ...written.filter((own) => !all.some((finding) => findAcknowledgement([own], finding))),
    ...gate.acknowledge.filter((own) => !all.some((finding) => matches(own, finding))),
  ];
}
