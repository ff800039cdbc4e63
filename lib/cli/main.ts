import { Command, CommanderError } from 'commander';
import { InputError } from '../base/input-error';
import { packageVersion } from '../base/package-root';
import { printable } from '../report/text';
import { COMMANDS, Run } from './commands';
import { EXIT, Terminal } from './terminal';

/** Runs the command line, and returns its exit code. */
export async function main(args: readonly string[], terminal: Terminal): Promise<number> {
  let exitCode: number = EXIT.ok;
  const run: Run =
    (load) =>
    async (...all) => {
      exitCode = await (await load())(terminal, ...all);
    };

  const program = new Command('private-eks')
    .description('Private Amazon EKS in an existing VPC, with its network checked before you deploy.')
    .version(packageVersion())
    .configureOutput({ writeOut: terminal.out, writeErr: terminal.err })
    .addHelpText('after', '\nExit codes: 0 no errors, 1 errors found or flow blocked, 2 input could not be used.')
    .exitOverride();

  // The other commands matter only to help, and to suggestions after a slip.
  const [called] = args;
  for (const name of Object.hasOwn(COMMANDS, called) ? [called] : Object.keys(COMMANDS))
    COMMANDS[name](program.command(name), run);

  try {
    await program.parseAsync(args, { from: 'user' });
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.ok : EXIT.badInput;
    return reportFailure(terminal, error);
  }
}

function reportFailure(terminal: Terminal, error: unknown): number {
  if (error instanceof InputError) {
    terminal.err(`${printable(error.message)}\n`);
    return EXIT.badInput;
  }
  terminal.err(`This is a bug in private-eks. Please report it:\n${error instanceof Error ? error.stack : error}\n`);
  return EXIT.bug;
}
