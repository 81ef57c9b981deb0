// The tools that Tabwire adds to a page: the ready-made ones, and those adopted from WebMCP.
import type { App } from '../create.ts';
import { notLoaded } from '../gate/faults.ts';
import type { RunContext } from '../types.ts';
import { readyMade } from './specs.ts';

type Run = (input: Record<string, unknown>, context: RunContext) => unknown;

/** The code behind each of them loads on first use. */
function runnerOf(app: App, name: string): Run {
  return async (input, { signal }) => {
    if (name === 'console_messages') {
      const { consoleReport } = await import('./console.ts').catch(notLoaded('Nothing ran.'));
      return consoleReport(app.console ?? {}, input.errorsOnly === true);
    }
    const { viewport, panel } = await import('./screenshots.ts').catch(notLoaded('Nothing ran.'));
    return name === 'screenshot_panel' ? panel(app, String(input.panel), signal) : viewport(app);
  };
}

/** Offers them now, and again whenever the app changes its mind. */
export function offerOwnTools(app: App): Promise<void> {
  let offered = '';
  let withdrawals: (() => void)[] = [];
  let adopt: (() => Promise<void>) | undefined;

  app.refresh ??= async () => {
    const specs = readyMade(app.options);
    if (JSON.stringify(specs) !== offered) {
      offered = JSON.stringify(specs);
      for (const withdraw of withdrawals) withdraw();
      // The app's own tool of the same name wins.
      withdrawals = specs
        .filter(({ name }) => !app.registry.tools.has(name))
        .map((spec) => app.registry.add({ ...spec, run: runnerOf(app, spec.name) }));
    }
    try {
      if (app.adoption && !adopt) {
        const { adopter } = await import('../webmcp/adopt.ts');
        adopt ??= adopter(app);
      }
      await adopt?.();
    } catch (error) {
      // The page's other tools still work.
      console.error('Tabwire could not adopt the WebMCP tools.', error);
    }
  };
  return app.refresh();
}
