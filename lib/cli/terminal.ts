import { isatty } from 'node:tty';

/** Results go to `out`. Progress and complaints go to `err`. */
export interface Terminal {
  out(text: string): void;
  err(text: string): void;
  /** Absent when nobody is there to answer. It gives undefined when the user gives up. */
  readonly ask?: (prompt: string) => Promise<string | undefined>;
}

export const EXIT = { ok: 0, found: 1, badInput: 2, bug: 3 } as const;

export function printJson(terminal: Terminal, value: unknown): void {
  terminal.out(`${JSON.stringify(value, undefined, 2)}\n`);
}

export function processTerminal(): Terminal {
  // A reader that has seen enough, such as `head`, is no failure.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
  return {
    out: (text) => process.stdout.write(text),
    err: (text) => process.stderr.write(text),
    ask: isatty(0) && isatty(2) ? ask : undefined,
  };
}

async function ask(prompt: string): Promise<string | undefined> {
  const { createInterface } = await import('node:readline');
  const reader = createInterface({ input: process.stdin, output: process.stderr });
  return new Promise((resolve) => {
    reader.on('close', () => resolve(undefined)).on('SIGINT', () => reader.close());
    reader.question(prompt, (line) => {
      resolve(line);
      reader.close();
    });
  });
}
