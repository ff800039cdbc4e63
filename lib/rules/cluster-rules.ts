import { RULES } from '.';
import { memoizedWeakly } from '../base/collections';
import { Rule, Subject } from './rule';

/** Every rule on one cluster, by id. */
export const clusterRules = memoizedWeakly((): readonly Rule[] => {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- a healthy cluster never needs their fixes
  const { BLOCK_RULES }: typeof import('./blocks') = require('./blocks');
  return [...RULES, ...BLOCK_RULES].sort((a, b) => (a.id < b.id ? -1 : 1));
});

/** Those that can find anything in it. The rules in `blocks` only explain blocked flows. */
export function rulesFor({ flows }: Subject): readonly Rule[] {
  return flows.some(({ verdict }) => verdict === 'blocked') ? clusterRules() : RULES;
}
