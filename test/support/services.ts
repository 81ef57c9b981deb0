// Real PostgreSQL and Redis, each on a port and in a folder of its own, and a display for a headed browser.
import { type ChildProcess, execFile, execFileSync, type SpawnOptions, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';

/** Debian keeps PostgreSQL's server programs off the PATH. */
const debian = '/usr/lib/postgresql';
const folders = [
  ...(process.env.PATH ?? '').split(delimiter),
  ...(existsSync(debian) ? readdirSync(debian).map((version) => join(debian, version, 'bin')) : []),
];

const programs = {
  postgres: ['initdb'],
  redis: ['redis-server', 'valkey-server'],
  python: ['python3'],
  xvfb: ['Xvfb'],
};
type Program = keyof typeof programs;

const locate = (program: Program) =>
  programs[program].flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);

/** For `describe.skipIf`. Says what is missing, or with CI=true fails instead. */
export function lacks(...needed: Program[]): boolean {
  const missing = needed.filter((program) => !locate(program)).join(' and ');
  if (missing && process.env.CI === 'true') throw new Error(`These tests need ${missing}.`);
  if (missing) console.warn(`Skipping the tests that need ${missing}: not installed.`);
  return Boolean(missing);
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

function launch(command: string, args: string[], ready: RegExp, options: SpawnOptions) {
  const child = spawn(command, args, { ...options, stdio: 'pipe' });
  const abandon = () => child.kill('SIGKILL');
  process.once('exit', abandon);
  let output = '';
  return new Promise<ChildProcess>((resolve, reject) => {
    const read = (chunk: Buffer) => {
      output = (output + chunk).slice(-4000);
      if (ready.test(output)) resolve(child);
    };
    child.stdout.on('data', read);
    child.stderr.on('data', read);
    child.on('error', reject).on('close', () => {
      process.off('exit', abandon);
      reject(new Error(`${command} ended:\n${output}`));
    });
  });
}

/** `kill` is a crash, after which `start` brings it back on the same port. `stop` also removes its files. */
async function service(folder: string, crash: NodeJS.Signals, run: (port: number) => Promise<ChildProcess>) {
  let port = 0;
  let child: ChildProcess | undefined;
  // Neither program can pick a port itself, and another test may take a free one first.
  while (!child) {
    port = await freePort();
    child = await run(port).catch((error) =>
      /already in use/.test(error) ? undefined : Promise.reject(error),
    );
  }
  const kill = async () => {
    if (child?.exitCode === null && child.signalCode === null && child.kill(crash)) await once(child, 'exit');
  };
  return {
    port,
    kill,
    /** SIGSTOP makes it hang, and SIGCONT lets it go on. */
    signal: (signal: NodeJS.Signals) => child?.kill(signal),
    async start() {
      child = await run(port);
    },
    async stop() {
      await kill();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

export async function startRedis() {
  const cwd = mkdtempSync(join(tmpdir(), 'tabwire-redis-'));
  const redis = await service(cwd, 'SIGKILL', (port) => {
    const args = ['--bind', '127.0.0.1', '--port', String(port), '--save', ''];
    return launch(locate('redis') as string, args, /Ready to accept connections/, { cwd });
  });
  return { ...redis, url: `redis://127.0.0.1:${redis.port}` };
}

export async function startPostgres() {
  const cwd = mkdtempSync(join(tmpdir(), 'tabwire-postgres-'));
  const initdb = locate('postgres') as string;
  // PostgreSQL refuses to run as root.
  const nobody = (flag: string) => Number(execFileSync('id', [flag, 'nobody']));
  const user = process.getuid?.() === 0 ? { uid: nobody('-u'), gid: nobody('-g') } : undefined;
  if (user) chownSync(cwd, user.uid, user.gid);
  const options = { cwd, ...user, env: { ...process.env, LC_ALL: 'C' } };
  await promisify(execFile)(
    initdb,
    ['-D', 'data', '-U', 'test', '-A', 'trust', '-E', 'UTF8', '--no-sync'],
    options,
  );
  const postgres = await service(cwd, 'SIGQUIT', (port) => {
    const args = ['-D', 'data', '-h', '127.0.0.1', '-p', String(port), '-k', '', '-F'];
    return launch(join(dirname(initdb), 'postgres'), args, /ready to accept connections/, options);
  });
  const urlOf = (database: string) => `postgres://test@127.0.0.1:${postgres.port}/${database}`;
  return {
    ...postgres,
    url: urlOf('postgres'),
    /** The URL of a new, empty database. */
    async database() {
      const name = `test_${randomUUID().replaceAll('-', '')}`;
      const client = new pg.Client(urlOf('postgres'));
      await client.connect();
      await client.query(`create database ${name}`).finally(() => client.end());
      return urlOf(name);
    },
  };
}

export async function startDisplay() {
  const xvfb = spawn(locate('xvfb') as string, ['-displayfd', '1', '-nolisten', 'tcp'], { stdio: 'pipe' });
  xvfb.stderr.resume();
  const [number] = await once(xvfb.stdout, 'data');
  return { name: `:${Number(number)}`, stop: () => xvfb.kill() };
}
