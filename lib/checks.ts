// What the cdk-nag pack uses of the engine.
export { readAssembly } from './readers/cloudformation/assembly';
export { lookupsIn } from './readers/snapshot/lookups';
export { fixText, lacksSnapshot, WHAT_A_SNAPSHOT_ADDS } from './report/summary';
export { printable } from './report/text';
export type { Finding, Report } from './rules/findings';
export { isSnapshotUsed, requireSnapshotUsed } from './rules/judge';
export { judgeStacks } from './rules/judge-stacks';
