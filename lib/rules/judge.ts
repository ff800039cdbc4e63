import { subnetUse } from '../analysis/address-use';
import { judgeDeclaredFlows } from '../analysis/flows/declared';
import { Flow } from '../analysis/flows/flow';
import { judgeFlows } from '../analysis/flows/flows';
import { present, uniqueBy } from '../base/collections';
import { InputError } from '../base/input-error';
import { Origin } from '../base/origin';
import { keyOf } from '../base/value';
import { listOf } from '../base/wording';
import { Acknowledgement, findAcknowledgement } from '../model/acknowledgements';
import { DeclaredFlow } from '../model/declared-flows';
import { Id, PlannedId } from '../model/part';
import { Cluster, Plan } from '../model/plan';
import { LoadedSnapshot, vpcIdsIn } from '../readers/snapshot/read';
import { lookupUnanswered } from './cluster/lookup-unanswered';
import { rulesFor } from './cluster-rules';
import { withConstructPaths } from './construct-paths';
import { applyRules, Finding, rank, Report } from './findings';
import { INPUT_RULES } from './input';
import { Subject } from './rule';

export interface JudgeOptions {
  readonly acknowledgements?: readonly Acknowledgement[];
  readonly today?: Date;
  /** For every cluster, beside its own. */
  readonly declaredFlows?: readonly DeclaredFlow[];
  readonly expectsCluster?: boolean;
  /** What other rules found, to rank and acknowledge with these. */
  readonly alsoFound?: readonly Finding[];
  /** Changes each flow before the rules see it. */
  readonly reviseFlow?: (flow: Flow) => Flow;
}

/** Applies every rule to every cluster of a plan, whichever reader made it. */
export function judgePlan(plan: Plan, options: JudgeOptions = {}): Report {
  const { acknowledgements = [], today = new Date(), alsoFound = [], reviseFlow = (flow) => flow } = options;
  const clusters = plan.clusters.map((placed): Subject => {
    const { vpc, rendering } = placed;
    const cluster = withFlows(placed.cluster, options.declaredFlows);
    const all = rendering?.lookupOfVpc ? [] : [...judgeFlows(cluster, vpc), ...judgeDeclaredFlows(cluster, vpc)];
    return {
      ...placed,
      cluster,
      today,
      flows: all.filter(({ declared }) => !declared?.isForbidden).map(reviseFlow),
      forbiddenFlows: all.filter(({ declared }) => declared?.isForbidden),
      subnetUse: subnetUse(cluster, vpc),
    };
  });
  const named = (findings: readonly Finding[], subjects: readonly Subject[]) =>
    findings.map((finding) => withConstructPaths(finding, present(subjects.map(({ rendering }) => rendering))));
  const found = clusters.flatMap((subject) => {
    const rules = subject.rendering?.lookupOfVpc ? [lookupUnanswered] : rulesFor(subject);
    return named(
      applyRules(rules, subject, subject.cluster.language, (ids) => originsOf(ids, subject.cluster)),
      [subject],
    );
  });
  const ofInput = applyRules(
    INPUT_RULES,
    { plan, subjects: clusters, expectsCluster: options.expectsCluster },
    'cloudformation',
    plannedOrigins,
  );
  const distinct = uniqueBy(
    [...found, ...named([...alsoFound, ...ofInput], clusters)],
    ({ id, headline, detail, origins: [first] }) =>
      keyOf(id, headline, detail, first?.file, first?.logicalId, first?.constructPath),
  );
  const judged = rank(distinct).map((finding) => ({
    finding,
    reason: findAcknowledgement(acknowledgements, finding)?.reason,
  }));
  return {
    clusters,
    findings: judged.flatMap(({ finding, reason }) => (reason === undefined ? finding : [])),
    acknowledged: judged.flatMap(({ finding, reason }) => (reason === undefined ? [] : { ...finding, reason })),
    acknowledgements,
    gaps: plan.gaps,
  };
}

/** Whether it holds the VPC of some cluster, or may do so once a lookup is answered. */
export function isSnapshotUsed({ clusters }: Report, { data }: LoadedSnapshot): boolean {
  return clusters.some(({ vpc, rendering }) => rendering?.lookupOfVpc || vpcIdsIn(data).some((id) => id === vpc.id));
}

/** Refuses a snapshot that was given for these clusters and holds the VPC of none. */
export function requireSnapshotUsed(report: Report, snapshot: LoadedSnapshot): void {
  const { clusters } = report;
  if (clusters.length === 0 || isSnapshotUsed(report, snapshot)) return;
  const subnets = listOf(clusters.flatMap(({ cluster }) => cluster.subnetIds));
  throw new InputError(
    `${snapshot.source}: a snapshot of ${listOf(vpcIdsIn(snapshot.data))}, which holds none of the cluster's subnets (${subnets}). ` +
      "Take a snapshot of the cluster's VPC. A VPC that the template creates needs none.",
  );
}

function withFlows(cluster: Cluster, flows: readonly DeclaredFlow[] = []): Cluster {
  return flows.length === 0 ? cluster : { ...cluster, declaredFlows: [...(cluster.declaredFlows ?? []), ...flows] };
}

function originsOf(resources: readonly Id[], cluster: Cluster): Origin[] {
  const planned = plannedOrigins(resources);
  return planned.length > 0 ? planned : [cluster.origin];
}

function plannedOrigins(resources: readonly Id[]): Origin[] {
  return resources.filter((id) => id instanceof PlannedId).map(({ origin }) => origin);
}
