import { Change } from '../analysis/update/change';
import { withPrevious } from '../analysis/update/previous';
import { present, unique } from '../base/collections';
import { Deployment } from '../readers/cloudformation/deployment';
import { Template } from '../readers/cloudformation/template';
import { planOfDeployment } from '../readers/cloudformation/to-plan';
import { softenConditionalErrors } from './conditional-errors';
import { applyRules, Report } from './findings';
import { judgePlan } from './judge';
import { Stacks } from './judge-stacks';
import { UPDATE_RULES } from './update';

/** Checks the stacks, and the update to them from the templates that are deployed now. */
export function judgeUpdate(input: Stacks, previous: readonly Template[]): Report {
  const [after, before] = [input.stacks, withPrevious(input.stacks, previous)].map((stacks) => {
    const deployment = new Deployment(stacks);
    return { deployment, ...planOfDeployment(deployment, input) };
  });
  const change = new Change(before, after);
  // An update spans all the clusters. Whatever their authors speak, it is made of CloudFormation.
  const spoken = unique([...after.clusters, ...before.clusters].map(({ cluster }) => cluster.language));
  const language = spoken.length === 1 ? spoken[0] : 'cloudformation';
  const alsoFound = applyRules(UPDATE_RULES, change, language, (ids) => present(ids.map((id) => change.originOf(id))));
  const gaps = unique([...after.gaps, ...before.gaps]);
  const options = { ...input, alsoFound };
  return softenConditionalErrors(judgePlan({ ...after, gaps }, options), after.deployment, (rest) =>
    judgePlan(planOfDeployment(rest, input), options),
  );
}
