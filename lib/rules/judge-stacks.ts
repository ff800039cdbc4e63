import { Deployment } from '../readers/cloudformation/deployment';
import { StackSource } from '../readers/cloudformation/resource';
import { planOfDeployment, Surveys } from '../readers/cloudformation/to-plan';
import { softenConditionalErrors } from './conditional-errors';
import { Report } from './findings';
import { JudgeOptions, judgePlan } from './judge';

export interface Stacks
  extends Surveys, Pick<JudgeOptions, 'acknowledgements' | 'today' | 'expectsCluster' | 'declaredFlows'> {
  readonly stacks: readonly StackSource[];
}

/** Checks every cluster that the stacks create. */
export function judgeStacks(input: Stacks): Report {
  const judge = (own: Deployment) => judgePlan(planOfDeployment(own, input), input);
  const deployment = new Deployment(input.stacks);
  return softenConditionalErrors(judge(deployment), deployment, judge);
}
