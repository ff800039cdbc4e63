import { clusterRules } from './cluster-rules';
import { INPUT_RULES } from './input';
import { LIVE_RULES } from './live';
import { Rule } from './rule';
import { UPDATE_RULES } from './update';

/** Those of `check`, of `check --previous` and of `doctor`. */
export const EVERY_RULE: readonly Omit<Rule, 'check'>[] = [
  ...clusterRules(),
  ...INPUT_RULES,
  ...UPDATE_RULES,
  ...LIVE_RULES,
];
