// A page whose role, document and restore points a test controls through `window.app`.
import type { BrowserContext, Page } from 'puppeteer-core';
import { expect } from 'vitest';
import { paired, partText } from '../support/person.ts';

declare const app: any;

/** Runs in the page. `app.store` stands for the app's server: it outlives reloads, and all tabs share it. */
export function withRestorePoints() {
  const stored = (name: string) => JSON.parse(localStorage.getItem(name) ?? '[]');
  const append = (name: string, entry: unknown) =>
    localStorage.setItem(name, JSON.stringify([...stored(name), entry]));
  Object.assign(window, {
    app: {
      document: 'first',
      role: true,
      saves: 0,
      points: () => stored('points'),
      store(name: string, key: string) {
        if (!stored('points').some((point: any) => point.key === key)) append('points', { name, key });
      },
      save: (name: string, key: string) => app.store(name, key),
    },
  });
  return {
    restorePoint: {
      document: () => app.document,
      save(name: string, { key }: any) {
        app.saves++;
        return app.save(name, key);
      },
    },
  };
}

/** Runs in the page: one tool for each effect and scope, named after both. Each needs the person's role. */
export function guardedTools(agent: any) {
  (window as any).app ??= { role: true };
  const { app } = window as any;
  app.ran = [];
  for (const effect of ['read', 'write', 'destructive', 'needs-click']) {
    for (const scope of ['read', 'write']) {
      const name = `${effect}_${scope}`;
      const run = () => app.ran.push(name) && 'ran';
      agent.tool({ name, description: `Does ${name}.`, effect, scope, allowed: () => app.role, run });
    }
  }
  agent.tool({
    name: 'replace',
    description: 'Replaces everything with a file.',
    effect: 'destructive',
    files: { file: {} },
    allowed: () => app.role,
    run: () => app.ran.push('replace') && 'ran',
  });
}

export const guarded = (context: BrowserContext, given: Parameters<typeof paired>[1] = {}) =>
  paired(context, { options: withRestorePoints, tools: guardedTools, ...given });

/** The guarded tools that have run since this was last asked. */
export const takeRan = (page: Page): Promise<string[]> => page.evaluate(() => app.ran.splice(0));

export const asked = (page: Page) => expect.poll(() => partText(page, 'question'));

export const codeOf = (result: any): string =>
  result.isError ? result.content[0].text.split(':')[0] : result.content[0].text;
