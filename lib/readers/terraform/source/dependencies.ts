// What Terraform makes a resource wait for. That follows from what is mentioned, whatever it evaluates to.
import { memoizedWeakly, present, unique } from '../../../base/collections';
import { known } from '../../../base/value';
import { splitReference } from './addresses';
import { Scope } from './scope';
import { attributeOf, Block, Expression, literalOf, operandsOf } from './syntax';

const foundIn = memoizedWeakly((_scope: Scope) => new Map<string, string[]>());

/** The nearest resources and module calls, through variables, locals and outputs. Their own keys are left off. */
export function dependenciesOf(scope: Scope, block: Block): string[] {
  return unique([...within(scope, expressionsIn(block)), ...ofCallers(scope)]);
}

function ofCallers(scope: Scope): string[] {
  if (!scope.caller) return [];
  const { scope: outer, call } = scope.caller;
  const expressions = present(['depends_on', 'count', 'for_each'].map((name) => attributeOf(call, name)));
  return [...within(outer, expressions), ...ofCallers(outer)];
}

function expressionsIn(block: Block): Expression[] {
  return [...[...block.attributes.values()].map((read) => read()), ...block.blocks.flatMap(expressionsIn)];
}

function within(scope: Scope, expressions: readonly Expression[]): string[] {
  return unique(expressions.flatMap(pathsIn).flatMap((path) => behind(scope, path)));
}

function pathsIn(expression: Expression): (readonly string[])[] {
  if (expression.kind === 'reference') return [expression.path];
  // In `module.name[key].output`, only that output is waited for.
  if (expression.kind === 'index') {
    const [instance, output] = expression.operands;
    const [call, key] = instance.kind === 'index' ? instance.operands : [];
    if (
      call?.kind === 'reference' &&
      call.path[0] === 'module' &&
      call.path.length === 2 &&
      output.kind === 'literal'
    ) {
      return [[...call.path, String(literalOf(output))], ...pathsIn(key)];
    }
  }
  return operandsOf(expression).flatMap(pathsIn);
}

function behind(scope: Scope, path: readonly string[]): string[] {
  const [name, [output]] = splitReference(path);
  const key = path[0] === 'module' ? `${name}.${output}` : name;
  const own = foundIn(scope);
  // A cycle finds the empty list.
  if (!own.has(key)) own.set(key, []).set(key, follow(scope, name, path[1], output));
  return own.get(key) ?? [];
}

function follow(scope: Scope, name: string, label: string, output: string | undefined): string[] {
  if (name.startsWith('local.')) return within(scope, present([scope.module.locals.get(label)?.()]));
  const block = scope.module.blocks.get(name);
  if (!block) return [];
  if (block.type === 'output') return within(scope, expressionsIn(block));
  if (block.type === 'variable') {
    return scope.caller ? within(scope.caller.scope, present([attributeOf(scope.caller.call, label)])) : [];
  }
  if (block.type !== 'module' || output === undefined) return [scope.prefix + name];
  const children = present((known(scope.keysOf(block)) ?? []).map((key) => scope.child(name, key)));
  return unique(children.flatMap((child) => behind(child, ['output', output])));
}
