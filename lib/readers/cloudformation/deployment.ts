import { groupBy, present } from '../../base/collections';
import { isKnown, Unknown } from '../../base/value';
import { Gap, MissingInput } from '../../model/missing';
import { Id, referencesIn } from '../../model/part';
import { TemplateSize } from '../../model/rendering';
import { Resource, StackSource } from './resource';
import { Contents } from './stacks/contents';
import { Linker } from './stacks/linker';

/** Stacks that are deployed together, with their nested stacks, as one list of resolved resources. */
export class Deployment {
  public readonly resources: readonly Resource[];
  public readonly skipped: Contents['skipped'];
  public readonly templates: readonly TemplateSize[];
  /** What could not be read, and so is unknown. */
  public readonly gaps: ReadonlySet<Gap>;
  /** The resources that a gap has hold of, and may add to. */
  public readonly exposed: ReadonlyMap<Id, Gap>;
  private readonly byId: ReadonlyMap<Id, Resource>;
  private readonly byType: ReadonlyMap<string, Resource[]>;

  constructor(
    public readonly stacks: readonly StackSource[],
    public readonly linker = new Linker(stacks),
    private readonly takenAsFalse: ReadonlySet<Unknown | undefined> = new Set(),
  ) {
    const all = stacks.map(linker.contentsOf);
    this.resources = all.flatMap(({ resources }) => resources).filter(({ doubt }) => !takenAsFalse.has(doubt));
    this.skipped = all.flatMap(({ skipped }) => skipped);
    this.templates = all.flatMap(({ templates }) => templates);
    this.gaps = new Set(all.flatMap(({ gaps }) => gaps));
    this.exposed = new Map(all.flatMap(({ exposed }) => exposed));
    this.byId = new Map(this.resources.map((resource) => [resource.id, resource]));
    this.byType = groupBy(this.resources, (resource) => resource.type);
  }

  public partOf(stacks: readonly StackSource[]): Deployment {
    return new Deployment(stacks, this.linker, this.takenAsFalse);
  }

  /** As it would be if these conditions, which are not known, were false. */
  public without(conditions: ReadonlySet<Unknown>): Deployment {
    return new Deployment(this.stacks, this.linker, conditions);
  }

  public ofType(...types: string[]): Resource[] {
    return types.flatMap((type) => this.byType.get(type) ?? []);
  }

  public get(id: Id | undefined): Resource | undefined {
    return id === undefined ? undefined : this.byId.get(id);
  }

  /** The resource that a value refers to first, by `Ref` or by attribute. */
  public referredToBy(value: unknown): Resource | undefined {
    return this.get(referencesIn(value)[0]);
  }

  /** All that CloudFormation creates before the resource, by references and by `DependsOn`. */
  public predecessorsOf(resource: Resource): Resource[] {
    const found = new Set([resource]);
    for (const each of found) {
      const ids = [...each.dependsOn(), ...referencesIn(each.properties.value)];
      for (const other of present(ids.map((id) => this.get(id)))) found.add(other);
    }
    return [...found].slice(1);
  }

  /** Whether an id that `user` gives, and that is not known, may turn out to be the candidate. */
  public mayMean(user: Resource, id: Id | undefined, candidate: Id): boolean {
    if (id === undefined || isKnown(id) || referencesIn(id).length > 0) return false;
    // A parameter or an import exists before the stack does.
    const isFromOutside = id instanceof MissingInput && this.gaps.size === 0;
    return !isFromOutside || this.referredToBy(candidate)?.stack !== user.stack;
  }
}
