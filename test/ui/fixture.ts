// The page side of the stage: mounts the interface, records its actions, and takes views from the test.
import { mountInterface } from '../../src/tab/ui/mount.tsx';

const acts: unknown[][] = [];
const violations: string[] = [];
addEventListener('securitypolicyviolation', (event) => violations.push(event.violatedDirective));

const actions: any = new Proxy(
  {},
  {
    get:
      (_, name) =>
      (...args: unknown[]) =>
        acts.push([name, ...args]),
  },
);
const options = { app: 'Notes', notice: 'Others on this list will see that an agent is active.' };
const show = mountInterface({ options, actions });

const settings = async (more: object, within?: HTMLElement) => {
  const { openSettings } = await import('../../src/tab/ui/settings.tsx');
  Object.assign(window, { closeSettings: openSettings({ ...options, ...more }, within) });
};

Object.assign(window, {
  settings,
  acts,
  violations,
  options,
  show,
  root: document.querySelector('tabwire-ui')?.shadowRoot,
});
