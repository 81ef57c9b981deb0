// Shows the settings panel, as a dialog or inside one of the app's elements.
import { render } from 'preact';
import type { TabwireOptions } from '../types.ts';
import { Button } from './button.tsx';
import { Options, useWording } from './context.ts';
import { createRoot } from './host.ts';
import { Modal } from './modal.tsx';
import { Panel } from './settings/panel.tsx';
import form from './styles/form.css';
import styles from './styles/settings.css';
import { settingsWording } from './wording/settings.ts';

function Settings({ onClose }: { onClose: (() => void) | undefined }) {
  const t = useWording(settingsWording);
  if (!onClose) {
    return (
      <section part="settings" class="surface embedded" aria-label={t.settingsTitle}>
        <Panel />
      </section>
    );
  }
  return (
    <Modal part="settings" title={t.settingsTitle} onCancel={onClose}>
      <Panel />
      <footer role="none">
        <Button onClick={onClose}>{t.close}</Button>
      </footer>
    </Modal>
  );
}

/** Returns a function that removes the panel. */
export function openSettings(options: TabwireOptions, within: HTMLElement | undefined): () => void {
  const shielded = new AbortController();
  const root = createRoot(form + styles, shielded.signal);

  function close(): void {
    render(null, root);
    root.host.remove();
    shielded.abort();
  }

  (within ?? document.documentElement).append(root.host);
  render(
    <Options.Provider value={options}>
      <Settings onClose={within ? undefined : close} />
    </Options.Provider>,
    root,
  );
  return close;
}
