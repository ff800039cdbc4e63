import { GetCallerIdentityCommand, STSClient, STSClientConfig } from '@aws-sdk/client-sts';
import { defaultProvider } from '@aws-sdk/credential-provider-node';
import { InputError, messageOf } from '../../base/input-error';
import { Terminal } from '../terminal';
import { inScope, Scope } from './commands';
import { EnvironmentAgent } from './proxy';
import { AwsRepliesOnly, ForeignReply } from './replies';

export interface AwsOptions {
  readonly region?: string;
  readonly profile?: string;
}

export type ClientConfig = Pick<STSClientConfig, 'profile' | 'maxAttempts' | 'credentials' | 'requestHandler'> & {
  readonly region: string;
};

interface Caller {
  readonly account?: string;
  readonly arn?: string;
}

const DENIED = /^(UnauthorizedOperation|AccessDenied|AccessDeniedException)$/;
const BAD_CREDENTIALS =
  /^(CredentialsProviderError|TokenProviderError|AuthFailure|ExpiredToken|RequestExpired|InvalidClientTokenId|UnrecognizedClient|SignatureDoesNotMatch)/;
const UNREACHABLE = /ECONN|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|ENETUNREACH|ETIMEDOUT|EPIPE|TimeoutError|CERT/;
const UNSUPPORTED = /^(InvalidAction|UnknownOperation|UnsupportedOperation|NotImplemented|OptInRequired)/;

/** The service cannot be reached from here, or does not have the call. Trying again would not help. */
class Unavailable extends InputError {}

export function isUnavailable(error: InputError): boolean {
  return error instanceof Unavailable;
}

/** Read-only calls to one region, with the SDK's usual profiles and SSO, and one way of paging, retrying and failing. */
export class Session {
  public static async open(terminal: Terminal, { region, profile }: AwsOptions): Promise<Session> {
    process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';
    const agent = new EnvironmentAgent();
    const requestHandler = { httpAgent: agent, httpsAgent: agent, connectionTimeout: 10_000, socketTimeout: 30_000 };
    const named = region ?? process.env.AWS_REGION ?? process.env.AWS_DEFAULT_REGION;
    const resolved = await (async () => new STSClient({ profile, region: named || undefined }).config.region())().catch(
      () => {
        throw new InputError(
          named
            ? `"${named}" is not a region. Give one such as --region us-east-2.`
            : 'No region is set. Give --region, or set AWS_REGION.',
        );
      },
    );
    const credentials = defaultProvider({ profile, clientConfig: { requestHandler } });
    // The SDK backs off, and retries throttling, by itself.
    return new Session(terminal, {
      // As the SDK chooses. The AWS CLI would prefer keys in the environment, so printed commands must name it.
      profile: profile ?? (process.env.AWS_PROFILE || undefined),
      region: resolved,
      credentials,
      requestHandler: new AwsRepliesOnly(requestHandler),
      maxAttempts: Number(process.env.AWS_MAX_ATTEMPTS) || 8,
    });
  }

  /** The permissions that were refused. */
  public readonly denied = new Set<string>();
  private identity?: Promise<Caller>;

  private constructor(
    private readonly terminal: Terminal,
    public readonly config: ClientConfig,
  ) {}

  /** The call's result. If it is denied, undefined, and the user is told which permission to ask for. */
  public async read<T>(permission: string, call: () => Promise<T>): Promise<T | undefined> {
    try {
      return await call();
    } catch (error) {
      if (!DENIED.test(nameOf(error))) throw explainFailure(permission, this.config, error);
      if (!this.denied.has(permission)) this.terminal.err(`Denied: ${permission}. What it would show stays unknown.\n`);
      this.denied.add(permission);
      return undefined;
    }
  }

  /** Every item of every page. An empty page is not the last unless it has no token. */
  public list<T>(
    permission: string,
    page: (token: string | undefined) => Promise<readonly [T[] | undefined, string | undefined]>,
  ): Promise<T[] | undefined> {
    return this.read(permission, async () => {
      const items: T[] = [];
      const tokens = new Set<string>();
      for (let token: string | undefined; ;) {
        const [found = [], next] = await page(token);
        items.push(...found);
        if (!next) return items;
        if (tokens.has(next)) throw new Error('it returned the same page token twice');
        tokens.add((token = next));
      }
    });
  }

  public caller(): Promise<Caller> {
    return (this.identity ??= this.askForCaller());
  }

  private async askForCaller(): Promise<Caller> {
    const sts = new STSClient({ ...this.config, maxAttempts: 3 });
    const identity = await this.read('sts:GetCallerIdentity', () => sts.send(new GetCallerIdentityCommand()));
    return { account: identity?.Account, arn: identity?.Arn };
  }
}

/** For a resource that may not exist, which is an answer and not a failure. */
export function nullIfMissing(error: unknown): null {
  if (/NotFound|NoSuchEntity/.test(nameOf(error))) return null;
  throw error;
}

function nameOf(error: unknown): string {
  return error instanceof Error ? error.name : '';
}

function explainFailure(permission: string, scope: Scope, error: unknown): InputError {
  const { region } = scope;
  const { code = '' } = error as NodeJS.ErrnoException;
  const cause = messageOf(error).split('\n')[0].replace(/\.$/, '') || code;
  if (error instanceof ForeignReply) {
    return new InputError(
      `The reply to ${permission} is not AWS's (${cause}). Check HTTPS_PROXY, AWS_ENDPOINT_URL and any sign-in that the network asks for.`,
    );
  }
  if (BAD_CREDENTIALS.test(nameOf(error))) {
    return new InputError(
      `No usable AWS credentials: ${cause}. Sign in (${inScope('aws sso login', scope)}), or choose a profile with --profile.`,
    );
  }
  if (UNREACHABLE.test(`${code} ${nameOf(error)} ${cause}`)) {
    return new Unavailable(
      `Cannot reach AWS in ${region} for ${permission}: ${cause}. Check the region, the network and HTTPS_PROXY.`,
    );
  }
  const Failure = UNSUPPORTED.test(nameOf(error)) ? Unavailable : InputError;
  return new Failure(`${permission} failed in ${region} (${nameOf(error)}): ${cause}. Try again.`);
}
