import { present, unique } from '../base/collections';
import { keyOf, Unknown } from '../base/value';
import { listOf } from '../base/wording';
import { askFor, inputsBehind } from '../model/missing';
import { Deployment } from '../readers/cloudformation/deployment';
import { Finding, rank, Report } from './findings';

/**
 * Makes a warning of each error that goes when the resources under an unknown condition do.
 * One finding may blame several resources, so only judging the rest again shows which errors those are.
 */
export function softenConditionalErrors(
  report: Report,
  deployment: Deployment,
  judge: (rest: Deployment) => Report,
): Report {
  const errors = errorsOf(report);
  if (errors.length === 0) return report;
  // Whoever checks a cluster means to create it.
  const assumed = new Set(report.clusters.map(({ cluster }) => deployment.get(cluster.id)?.doubt));
  const doubts = new Map(deployment.resources.map(({ origin, doubt }) => [origin, doubt]));
  const doubtsOf = ({ origins }: Finding) =>
    unique(present(origins.map((origin) => doubts.get(origin)))).filter((doubt) => !assumed.has(doubt));
  const suspects = new Set(errors.filter((error) => doubtsOf(error).length > 0));
  if (suspects.size === 0) return report;

  const rest = errorsOf(judge(deployment.without(new Set([...suspects].flatMap(doubtsOf)))));
  const reported = new Set(errors.filter((error) => !suspects.has(error)).map(subjectOf));
  // A rule may name only the first of its culprits, so any new error of that rule may be the same fault.
  const remaining = new Set(rest.filter((error) => !reported.has(subjectOf(error))).map(({ id }) => id));
  const findings = report.findings.map((finding) =>
    suspects.has(finding) && !remaining.has(finding.id) ? asWarning(finding, doubtsOf(finding)) : finding,
  );
  return { ...report, findings: rank(findings) };
}

function errorsOf({ findings }: Report): Finding[] {
  return findings.filter(({ severity }) => severity === 'error');
}

function subjectOf({ id, resources }: Finding): string {
  return keyOf(id, resources);
}

function asWarning(finding: Finding, doubts: readonly Unknown[]): Finding {
  const remedies = unique(inputsBehind(doubts).map(({ remedy }) => remedy));
  const caveat = `Whether it is created depends on ${listOf(doubts)}, so this may not happen.`;
  const detail = [finding.detail, caveat, ...(remedies.length > 0 ? [askFor(remedies)] : [])].join(' ');
  return { ...finding, severity: 'warning', detail };
}
