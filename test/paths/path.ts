// The tests of this folder run three times: direct, over the relay, and over two relay nodes.
import { describe, inject } from 'vitest';
import { launchChromium, sharedBrowser } from '../support/browser.ts';
import { paired } from '../support/person.ts';
import { lacks } from '../support/services.ts';
import { type Setup, type SiteOptions, startSite } from '../support/site.ts';

const setup: Setup = inject('setup');
export const path = setup === 'plain' ? 'direct' : 'relay';
export const onThisPath = describe.skipIf(setup === 'two-nodes' && lacks('redis'));

export function stage(browserArguments: string[] = []) {
  const profile = sharedBrowser(() => launchChromium(browserArguments));
  return {
    profile,
    newSite: (given: SiteOptions = {}) => startSite({ setup, ...given }),
    pairedTab: async (given: Parameters<typeof paired>[1] = {}) =>
      paired(await profile(), { setup, ...given }),
  };
}
