/** Input that cannot be used. Its message names the cause and the repair, and is all that a user sees. */
export class InputError extends Error {
  public override readonly name = 'InputError';

  constructor(
    message: string,
    /** The value at fault, by which a config's reader can find its line. */
    public readonly value?: string,
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
