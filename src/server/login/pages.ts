// The pages on which a person approves `tabwire login`. They hold no script, and `html` escapes every value.
import { createHash } from 'node:crypto';
import { html, raw } from 'hono/html';
import type { Config } from '../config.ts';
import type { Account } from '../types.ts';
import { style } from './style.ts';

export interface LoginForm {
  code: string;
  name: string;
  scopes: string[];
  turnAccessOn: boolean;
}

const styleHash = createHash('sha256').update(style).digest('base64');

export const pageHeaders = {
  'content-security-policy': `default-src 'none'; style-src 'sha256-${styleHash}'; form-action 'self'; frame-ancestors 'none'`,
  // Under `no-referrer`, which an app may set for all its pages, a form is sent with `Origin: null`.
  'referrer-policy': 'same-origin',
};

const page = ({ name, site }: Config, title: string, content: ReturnType<typeof html>) => html`<!doctype html>
<html lang="en">
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${title} · ${name}</title>
  <style>${raw(style)}</style>
  <main>
    <header>
      <p class="muted">${name === site.host ? name : `${name} · ${site.host}`}</p>
      <h1>${title}</h1>
    </header>
    ${content}
  </main>
</html>`;

const choice = (name: string, label: string, attributes: string[]) => html`
  <label class="choice"><input type="checkbox" name="${name}" ${attributes.join(' ')}>${label}</label>`;

export const scopeField = (scope: string) => `scope:${scope}`;

/** The code is typed, and never taken from the address, so that a link alone can approve nothing. */
export function approvalPage(
  config: Config,
  {
    account,
    access,
    form,
    problem,
  }: { account: Account; access: boolean; form: LoginForm; problem?: string },
) {
  const scopes = Object.entries(config.scopes).map(([scope, wording]) =>
    choice(scopeField(scope), wording, form.scopes.includes(scope) ? ['checked'] : []),
  );
  const accessChoice = choice(
    'access',
    'Turn on AI agent access for my account',
    form.turnAccessOn ? ['required', 'checked'] : ['required'],
  );
  return page(
    config,
    'Give your AI agent a key?',
    html`
    <p>The key lets an agent act as <strong>${account.name}</strong>, in tabs that you pair with it.</p>
    <p class="caution">
      <strong>Go on only if you have just run <code>tabwire login</code> yourself.</strong>
      If someone sent you this link or a code, cancel: they would get the key.
    </p>
    <form method="post" action="${config.path}/login">
      ${problem && html`<p class="problem" role="alert">${problem}</p>`}
      <label class="field">Code from your terminal
        <input type="text" id="code" name="code" value="${form.code}" placeholder="XXXX-XXXX-XXXX" required
          autocomplete="off" autocapitalize="characters" spellcheck="false">
      </label>
      <label class="field">Name of the key
        <input type="text" name="name" value="${form.name}" maxlength="64" required autocomplete="off">
      </label>
      ${scopes.length > 0 && html`<fieldset><legend>The agent may</legend>${scopes}</fieldset>`}
      ${!access && html`<fieldset><legend>Agent access is off</legend>${accessChoice}</fieldset>`}
      <div class="actions">
        <a class="button" href="${config.site.pathname}">Cancel</a>
        <button class="button primary">Approve</button>
      </div>
    </form>`,
  );
}

export function signedOutPage(config: Config, here: string) {
  const { signIn = config.site.pathname } = config;
  const actions = signIn.includes('{return}')
    ? html`<a class="button primary" href="${signIn.replace('{return}', encodeURIComponent(here))}">Sign in</a>`
    : html`
      <a class="button" href="${here}">I have signed in</a>
      <a class="button primary" href="${signIn}" target="_blank">Sign in, in a new tab</a>`;
  return page(
    config,
    'Sign in first',
    html`
    <p>Sign in to the account that your AI agent should use. Your terminal will wait.</p>
    <div class="actions">${actions}</div>`,
  );
}

export const donePage = (config: Config, keyName: string) =>
  page(
    config,
    'Your terminal has the key',
    html`
    <p class="done"><strong>“${keyName}” is approved.</strong></p>
    <p>You can close this tab. To take the key back, revoke it in the app's AI agent settings, or run
      <code>tabwire logout</code>.</p>`,
  );
