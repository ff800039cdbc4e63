import { InputError, LoadedSnapshot, readSnapshot, snapshotFromObject } from '../../engine';

/** What EC2's `Describe*` calls say about a VPC. `private-eks snapshot` takes one. */
export class VpcSnapshot {
  /** Reads a snapshot file, or a folder of `aws ec2 describe-…` outputs. */
  public static fromPath(path: string): VpcSnapshot {
    return new VpcSnapshot(readSnapshot(path));
  }

  /**
   * Reads several, such as yours and the network team's of a hub, and merges them by id.
   *
   * The checks read them all. Templates take their facts only from the one that was taken for the cluster's VPC.
   */
  public static fromPaths(paths: string[]): VpcSnapshot {
    if (paths.length === 0)
      throw new InputError('VpcSnapshot.fromPaths: paths is empty. Give at least one file or folder.');
    return new VpcSnapshot(readSnapshot(...paths));
  }

  /** Takes a snapshot that is already parsed, as in a test. */
  public static fromObject(snapshot: Record<string, unknown>): VpcSnapshot {
    return new VpcSnapshot(snapshotFromObject('The snapshot', snapshot));
  }

  /** @internal */
  public readonly _loaded: LoadedSnapshot;

  private constructor(loaded: LoadedSnapshot) {
    this._loaded = loaded;
  }
}
