import * as path from 'node:path';
import { InputError } from '../base/input-error';
import { HOST_NAME } from '../catalog/registries';
import { readHosts } from '../config/flows/file';
import { AwsOptions, Session } from './aws/session';
import { openHubs } from './capture/accounts';
import { capture } from './capture/capture';
import { snapshotText } from './capture/snapshot-text';
import { EXIT, Terminal } from './terminal';
import { prepareFolder, writeAtomically } from './write-file';

export interface SnapshotOptions extends AwsOptions {
  readonly vpcId: string;
  readonly out?: string;
  readonly hubProfile?: readonly string[];
  readonly host?: readonly string[];
  readonly flows?: string;
}

export async function snapshot(terminal: Terminal, options: SnapshotOptions): Promise<number> {
  const { vpcId, out, hubProfile, host = [], flows } = options;
  const wrong = host.find((name) => !HOST_NAME.test(name.replace(/\.$/, '')));
  if (wrong !== undefined)
    throw new InputError(
      `--host "${wrong}" is not a host's name. Give one such as git.example.com, with no scheme, port or path.`,
    );
  const hosts = [...host, ...(flows === undefined ? [] : readHosts(flows))];
  if (out) prepareFolder(path.dirname(out));
  const session = await Session.open(terminal, options);
  const hubs = await openHubs(terminal, session, hubProfile);
  const { data } = await capture(terminal, session, vpcId, { hubs, hosts });
  if (out) {
    writeAtomically(out, snapshotText(data));
    terminal.err(`Wrote ${out}\n`);
  } else {
    terminal.out(snapshotText(data));
  }
  return EXIT.ok;
}
