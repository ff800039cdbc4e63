import { spawnSync } from 'node:child_process';

/** Runs a script as a user would: outside a test run, and with the CDK's command line kept offline. */
export function sh(cwd: string, script: string, env = {}) {
  const own = Object.entries(process.env).filter(([name]) => !/^(npm_|NODE_ENV$|INIT_CWD$)/.test(name));
  const { status, stdout, stderr } = spawnSync('bash', ['-ec', script], {
    cwd,
    env: { ...Object.fromEntries(own), ...env },
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  return { status, out: stdout, printed: stdout + stderr };
}

/** The same, for a script that must succeed. */
export function ok(cwd: string, script: string, env = {}) {
  const { status, out, printed } = sh(cwd, script, env);
  if (status !== 0) throw new Error(`${script}\nexited ${status}:\n${printed.slice(-8000)}`);
  return out;
}
