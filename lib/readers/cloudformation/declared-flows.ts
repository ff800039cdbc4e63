import { memoizedWeakly, present } from '../../base/collections';
import { Fields } from '../../base/fields';
import { parseText, Text } from '../../base/text';
import { trafficOf } from '../../base/traffic';
import { firstUnknown, isRecord, known } from '../../base/value';
import { METADATA_KEY } from '../../catalog/marks';
import { DeclaredFlow } from '../../model/declared-flows';
import { MissingInput } from '../../model/missing';
import { PlannedId } from '../../model/part';
import { ClusterSource } from './cluster-source';
import { Deployment } from './deployment';
import { StackSource } from './resource';
import { resolve } from './stacks/intrinsics';
import { Linker } from './stacks/linker';
import { StackScope } from './stacks/stack-scope';

// The flows that stacks declare in their metadata.

interface Declaration {
  readonly stack: StackSource;
  readonly cluster: Text;
  readonly flow: DeclaredFlow;
}

export function declaredFlowsOf(cluster: ClusterSource): DeclaredFlow[] {
  return declarationsIn(cluster.deployment)
    .filter(({ cluster: name, flow, stack }) => cluster.isNamed(name) || cluster.adopts({ ...flow, stack }, [name]))
    .map(({ flow }) => flow);
}

export function declarationsIn({ stacks, linker }: Deployment): Declaration[] {
  return present(stacks.map((stack) => linker.roots.get(stack))).flatMap((scope) => declarationsOf(linker, scope));
}

const declarationsOf = memoizedWeakly((linker: Linker, scope: StackScope) => {
  const { Metadata, file } = scope.template;
  const entries = new Fields(Metadata[METADATA_KEY], `${file.name}: Metadata.${METADATA_KEY}`).list('Flows');
  return entries.map((entry, index) => toDeclaration(linker, scope, entry, index));
});

function toDeclaration(linker: Linker, scope: StackScope, entry: Fields, index: number): Declaration {
  const values = new Fields(revive(linker, scope, entry.value), `${scope.fileName}: the flow ${entry.text('Name')}`);
  const name = String(values.text('Name'));
  const origin = scope.template.file.originOf(['Metadata', METADATA_KEY, 'Flows', index], {
    constructPath: known(values.text('Path')),
  });
  const [port = 443, toPort = port] = [values.number('Port'), values.number('ToPort')];
  const given = (key: string) => (values.at(key).isSet ? values.texts(key) : undefined);
  return {
    stack: scope.stack,
    cluster: values.text('Cluster') ?? '',
    flow: {
      id: new PlannedId(name, origin),
      origin,
      name,
      isForbidden: values.flag('IsForbidden') === true,
      to: given('To'),
      service: known(values.text('Service')),
      host: values.text('Host'),
      traffic:
        firstUnknown([port, toPort]) ??
        trafficOf(String(values.text('Protocol') ?? 'tcp'), Number(port), Number(toPort)),
      nodeGroups: given('NodeGroups')?.map(String),
      namespace: values.text('Namespace'),
    },
  };
}

/** A deploy-time value is written as the text of an expression and the stack that it is from, so that nothing is exported. */
function revive(linker: Linker, scope: StackScope, value: unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => revive(linker, scope, item));
  if (!isRecord(value)) return value;
  const { Expression, Stack } = value;
  if (typeof Expression !== 'string')
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, revive(linker, scope, item)]));

  const root = typeof Stack === 'string' ? linker.stackNamed(Stack, scope) : scope;
  const reason = `a value of the stack ${Stack}`;
  if (!root) return linker.described(reason, () => new MissingInput(reason, `the template of ${Stack}`));
  const [, logicalId] = /"(?:Ref|Fn::GetAtt)":\[?"(\w+)"/.exec(Expression) ?? [];
  const owner = root.withNested().find(({ template }) => logicalId in template.Resources) ?? root;
  return resolve(parseText(Expression), owner);
}
