// One suite for both databases, driven through the routes.
import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { limits } from '../../src/protocol/limits.ts';
import { settingsReply } from '../../src/protocol/settings-api.ts';
import { openDatabase } from '../../src/server/store/database.ts';
import { scratch } from '../support/scratch.ts';
import { lacks, startPostgres } from '../support/services.ts';
import { connect, dump, manualClock, startNode } from './harness.ts';

const site = 'https://notes.example';
const ada = { user: 'ada' };
const newSession = { agent: 'Agent', relay: true };
const counts = { tabs: 1, calls: 2 };
const statuses = (replies: { status: number }[]) => replies.map(({ status }) => status).sort();
const settings = async (node: any) =>
  settingsReply.parse((await node.call('GET /account/settings', ada)).body);

function suite(newDatabase: () => string | Promise<string>) {
  const start = async (options = {}, clock = manualClock()) => {
    const database = await newDatabase();
    const another = () => startNode({ site, database, ...options }, clock);
    return { ...(await another()), another, clock, database };
  };

  test('access starts off, and no session starts until it is on', async () => {
    const node = await start();
    const { key } = await node.server.keys.create({ account: 'ada', name: 'laptop', scopes: [] });
    expect((await node.call('GET /account', ada)).body).toMatchObject({ access: false, sessions: [] });
    expect((await node.call('POST /sessions', { key, body: newSession })).body.error).toBe('access-off');
    await node.server.setAgentAccess('ada', true);
    expect((await node.call('POST /sessions', { key, body: newSession })).status).toBe(200);
  });

  test('an account may be named by a number, and never by nothing', async () => {
    const { server, call } = await start();
    await server.setAgentAccess('17', true);
    const { key, id } = await server.keys.create({ account: 17, name: 'laptop', scopes: [] });
    const attempt = async () => (await call('POST /sessions', { key, body: newSession })).body.error;
    expect(await attempt()).toBeUndefined();
    await server.setAgentAccess(17, false);
    expect(await attempt()).toBe('access-off');
    expect(await server.keys.revoke({ account: 17, id })).toBe(true);
    await server.keys.create({ account: '17', name: 'desk', scopes: [] });
    expect(await server.keys.list({ account: 17 })).toHaveLength(1);
    await server.deleteAccount(17);
    expect(await server.keys.list({ account: '17' })).toEqual([]);
    await expect(server.deleteAccount(undefined)).rejects.toThrow('Give the account');
  });

  test('a key is shown once, stored hashed, and listed with its scopes and last use', async () => {
    const node = await start();
    const { key, keyId } = await node.session('ada');
    const now = node.clock.date();
    expect((await settings(node)).keys).toEqual([
      { id: keyId, name: 'laptop', hint: key.slice(-4), scopes: ['notes:read'], createdAt: now, usedAt: now },
    ]);
    const stored = await dump(node.database);
    expect(stored).toContain(keyId);
    expect(stored).not.toContain(key.slice(-64, -4));
  });

  test('names stay text, on one line', async () => {
    const node = await start();
    const name = `Zoë's 🔑'); drop table tabwire_keys;--`;
    await node.call('POST /account/keys', { ...ada, body: { name: ` ${name}\0\n\ud800`, scopes: [] } });
    expect((await settings(node)).keys).toMatchObject([{ name }]);
  });

  test('revoking a key ends its sessions and no others', async () => {
    const node = await start();
    const [first, second] = [await node.session('ada'), await node.session('ada')];
    expect((await node.call(`DELETE /account/keys/${first.keyId}`, ada)).status).toBe(204);
    expect(await settings(node)).toMatchObject({
      keys: [{ id: second.keyId }],
      sessions: [{ id: second.id }],
    });
    expect((await node.call('GET /key', first)).body.error).toBe('key-invalid');
    expect(await dump(node.database)).not.toContain(first.pass);
  });

  test('turning access off ends sessions for good, and keeps keys', async () => {
    const node = await start();
    const { id, key } = await node.session('ada');
    for (const access of [false, true]) await node.call('PUT /account/access', { ...ada, body: { access } });
    expect((await node.call(`PUT /sessions/${id}`, { key, body: counts })).body.error).toBe('session-ended');
    expect((await node.call('GET /key', { key })).body).toMatchObject({ access: true });
  });

  test('no session slips past access going off in another process', async () => {
    const node = await start();
    const other = await node.another();
    const { key } = await node.session('ada');
    const starts = Array.from({ length: 20 }, () => node.call('POST /sessions', { key, body: newSession }));
    await starts[0];
    await Promise.all([other.call('PUT /account/access', { ...ada, body: { access: false } }), ...starts]);
    expect(await settings(node)).toMatchObject({ access: false, sessions: [] });
  });

  test('a silent session shows as away, comes back, and is removed after a day', async () => {
    const node = await start();
    const { id, key } = await node.session('ada');
    const beat = async () => (await node.call(`PUT /sessions/${id}`, { key, body: counts })).status;
    await node.clock.advance(limits.sessionMs - 1);
    expect((await settings(node)).sessions).toMatchObject([{ away: true }]);
    expect(await beat()).toBe(204);
    expect((await settings(node)).sessions).toMatchObject([{ away: false, ...counts }]);
    await node.clock.advance(limits.sessionMs);
    expect((await settings(node)).sessions).toEqual([]);
    expect(await beat()).toBe(404);
    await node.session('bob');
    expect(await dump(node.database)).not.toContain(id);
  });

  test('a session survives a restart, with its pass and its place on the relay', async () => {
    const node = await start();
    const session = await node.session('ada');
    await node.server.close();
    const next = await node.another();
    expect((await next.call('GET /account', ada)).body.sessions).toMatchObject([{ pass: session.pass }]);
    await connect(await next.dial(ada), await next.bridge(session), session.id);
  });

  test('quotas hold exactly under requests that race, and an away session makes room', async () => {
    const node = await start({ quotas: { keys: 3, sessions: 3 } });
    const { key } = await node.session('ada');
    const race = async (route: string, as: object) =>
      statuses(await Promise.all([1, 2, 3, 4].map(() => node.call(route, as))));
    const body = { name: 'more', scopes: [] };
    expect(await race('POST /account/keys', { ...ada, body })).toEqual([200, 200, 409, 409]);
    expect(await race('POST /sessions', { key, body: newSession })).toEqual([200, 200, 429, 429]);
    await node.clock.advance(limits.sessionAwayMs + 1);
    expect(await race('POST /sessions', { key, body: newSession })).toEqual([200, 200, 200, 429]);
  });

  test('a rate limit spans processes, spares other accounts and revocation, and lifts after a minute', async () => {
    const node = await start({ quotas: { keysPerMinute: 2 } });
    const other = await node.another();
    const create = (at: any, user = 'ada') =>
      at.call('POST /account/keys', { user, body: { name: 'k', scopes: [] } });
    const [first, , third] = [await create(node), await create(other), await create(node)];
    expect([third.status, third.headers.get('retry-after')]).toEqual([429, '60']);
    expect((await create(node, 'bob')).status).toBe(200);
    expect((await node.call(`DELETE /account/keys/${first.body.id}`, ada)).status).toBe(204);
    await node.clock.advance(60_000);
    expect((await create(other)).status).toBe(200);
  });

  test('deleting an account leaves nothing of it', async () => {
    const node = await start();
    await node.session('zoe');
    await node.session('yan');
    await node.server.deleteAccount('zoe');
    const stored = await dump(node.database);
    expect(stored).toContain('yan');
    expect(stored).not.toContain('zoe');
  });

  test('tables that a newer version has migrated are left alone', async () => {
    const database = await newDatabase();
    const { db } = await openDatabase(database);
    await sql`insert into tabwire_migrations values ('999-future', '2999-01-01T00:00:00.000Z')`.execute(db);
    await db.destroy();
    await expect(openDatabase(database)).rejects.toThrow('a newer version of Tabwire');
  });

  test('servers that start together on an empty database all come up', async () => {
    const database = await newDatabase();
    const nodes = await Promise.all([1, 2, 3].map(() => startNode({ database })));
    for (const node of nodes) expect(await node.server.health()).toEqual({ database: true });
  });
}

describe('SQLite', () => {
  const newFile = () => join(scratch(), 'data', 'tabwire.db');
  suite(newFile);

  test.skipIf(process.platform === 'win32')('the file is for its owner only', async () => {
    const database = newFile();
    await (await startNode({ database })).session('ada');
    for (const path of [database, `${database}-wal`]) expect(statSync(path).mode & 0o777).toBe(0o600);
  });

  test('a file that is no database is named as the cause', async () => {
    const database = join(scratch({ 'notes.txt': 'Buy milk. '.repeat(100) }), 'notes.txt');
    await expect(openDatabase(database)).rejects.toThrow(/cannot open its database.*not a database/);
  });
});

describe.skipIf(lacks('postgres'))('PostgreSQL', () => {
  let postgres: Awaited<ReturnType<typeof startPostgres>>;
  beforeAll(async () => {
    postgres = await startPostgres();
  });
  afterAll(() => postgres.stop());
  suite(() => postgres.database());

  test('two sites share a database through schemas of their own', async () => {
    const database = await postgres.database();
    const first = await startNode({ database });
    const { db } = await openDatabase(database);
    onTestFinished(() => db.destroy());
    await sql`create schema second`.execute(db);
    const second = await startNode({ database: `${database}?options=-c%20search_path%3Dsecond` });
    expect((await second.call('GET /key', await first.session('ada'))).status).toBe(401);
  });

  test('an outage ends no session and no pipe, and heals by itself', async () => {
    const clock = manualClock();
    const node = await startNode({ database: await postgres.database() }, clock);
    const session = await node.session('ada');
    const [tab, bridge] = [await node.dial(ada), await node.bridge(session)];
    const beat = () => node.call(`PUT /sessions/${session.id}`, { key: session.key, body: counts });

    await postgres.kill();
    await clock.advance(limits.relayReviewMs);
    expect(node.events).toContainEqual(expect.objectContaining({ type: 'error', during: 'review' }));
    expect((await beat()).body.error).toBe('unavailable');
    expect(await node.server.health()).toEqual({ database: false });
    await connect(tab, bridge, session.id);
    await postgres.start();
    await expect.poll(async () => (await beat()).status).toBe(204);
  });
});

test('an SQLite file that this process opens twice keeps its writes when another process visits it', async () => {
  const database = join(scratch(), 'shared.db');
  const { server } = await startNode({ site, database });
  await startNode({ site, database });
  const count = `const db = new (require('libsql'))(process.argv[1]);
    process.stdout.write(String(db.prepare('select count(*) as n from tabwire_keys').get().n));
    db.close();`;
  for (const expected of ['1', '2', '3']) {
    await server.keys.create({ account: 'ada', name: 'laptop', scopes: [] });
    expect(String(execFileSync(process.execPath, ['-e', count, database]))).toBe(expected);
  }
});
