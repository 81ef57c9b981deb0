// `tabwire login`: the person approves a code in any browser, and the terminal that showed it collects a key.
import { setTimeout as sleep } from 'node:timers/promises';
import { Hono } from 'hono';
import { codeAlphabet } from '../../protocol/code.ts';
import { claimRequest, loginCode, loginCodeLength } from '../../protocol/key-api.ts';
import { limits } from '../../protocol/limits.ts';
import { checkOrigin, refusalFor, type Services, signedIn } from '../admission.ts';
import { readBody, readJson } from '../http/input.ts';
import { Refusal } from '../refusal.ts';
import { checkedKeyRequest, refuseIfFull } from '../store/keys.ts';
import type { Account } from '../types.ts';
import { approvalPage, donePage, type LoginForm, pageHeaders, scopeField, signedOutPage } from './pages.ts';

const codePattern = new RegExp(`^[${codeAlphabet}]{${loginCodeLength}}$`);

function readCode(typed: string): string {
  const code = typed
    .normalize('NFKC')
    .replace(/[^\p{L}\p{N}]/gu, '')
    .toUpperCase();
  if (codePattern.test(code)) return code;
  const detail = `Type the ${loginCodeLength} letters and digits that your terminal shows. They never include 0, 1, I, L or O.`;
  throw new Refusal('invalid-input', detail);
}

export function loginRoutes({ config, store }: Services) {
  const { accounts, approvals, keys } = store;
  const routes = new Hono();
  const allScopes = Object.keys(config.scopes);

  /** An approval stands only while the person watches, so a mistyped code leaves nothing behind. */
  async function approve(account: Account, form: LoginForm): Promise<void> {
    const code = readCode(form.code);
    const approval = { ...checkedKeyRequest(config, form), account, turnAccessOn: form.turnAccessOn };
    refuseIfFull(config, (await keys.list({ account: account.id })).length);
    await accounts.spend(account.id, 'keysPerMinute');
    if ((await approvals.put(code, approval)) !== account.id) {
      throw new Refusal('forbidden', 'Another account has approved that code. Run tabwire login again.');
    }
    const deadline = config.clock.now() + limits.approvalMs;
    while (config.clock.now() < deadline && (await approvals.has(code))) await sleep(limits.loginPollMs / 10);
    if (await approvals.take(code)) {
      const detail = 'No terminal is waiting with that code. Check it, or run tabwire login again.';
      throw new Refusal('not-found', detail);
    }
  }

  routes.get('/', async (c) => {
    const account = await signedIn(config, c.req.raw);
    const { pathname, search } = new URL(c.req.url);
    if (!account) return c.html(signedOutPage(config, pathname + search), 200, pageHeaders);
    const name = c.req.query('name')?.slice(0, 64) ?? '';
    const form = { code: '', name, scopes: allScopes, turnAccessOn: false };
    const access = await accounts.hasAccess(account.id);
    return c.html(approvalPage(config, { account, access, form }), 200, pageHeaders);
  });

  routes.post('/', async (c) => {
    checkOrigin(config, c.req.raw);
    const fields = new URLSearchParams(await readBody(c));
    const account = await signedIn(config, c.req.raw);
    if (!account) return c.html(signedOutPage(config, c.req.path), 401, pageHeaders);
    const form = {
      code: fields.get('code') ?? '',
      name: fields.get('name') ?? '',
      scopes: allScopes.filter((scope) => fields.has(scopeField(scope))),
      turnAccessOn: fields.has('access'),
    };
    try {
      await approve(account, form);
      return c.html(donePage(config, form.name), 200, pageHeaders);
    } catch (error) {
      const { detail: problem, status } = refusalFor(config, error);
      const access = await accounts.hasAccess(account.id);
      return c.html(approvalPage(config, { account, access, form, problem }), status, pageHeaders);
    }
  });

  routes.post('/claim', async (c) => {
    const approval = await approvals.take(loginCode((await readJson(c, claimRequest)).secret));
    if (!approval) return c.json(null);
    const { account, name, scopes, turnAccessOn } = approval;
    const { key } = await keys.create({ account: account.id, name, scopes });
    if (turnAccessOn) await accounts.setAccess(account.id, true);
    return c.json({
      key,
      account: account.name,
      scopes: scopes.map((scope) => config.scopes[scope] ?? scope),
    });
  });

  return routes;
}
