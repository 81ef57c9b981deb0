// Puts the interface in the page, and draws each view.
import { type ComponentChildren, render } from 'preact';
import { useContext, useLayoutEffect, useRef } from 'preact/hooks';
import type { TabwireOptions } from '../types.ts';
import type { Actions, View } from '../view.ts';
import { Button } from './button.tsx';
import { Chip } from './chip.tsx';
import { Moves, Options, useWording } from './context.ts';
import { addStyles, createRoot, keepOnTop } from './host.ts';
import { Modal } from './modal.tsx';
import { QuestionDialog } from './question.tsx';
import styles from './styles/chip.css';
import { chipWording } from './wording/chip.ts';

type Connect = typeof import('./connect.ts') | 'unloaded' | 'loading' | 'failed';

/** The corner of the chip and the invitation. As a popover it is above the app, whatever its z-index. */
function Dock({ children }: { children: ComponentChildren }) {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => ref.current?.showPopover(), [useContext(Moves)]);
  return (
    <div ref={ref} part="dock" class="dock" popover="manual">
      {children}
    </div>
  );
}

function LoadFailed({ onCancel }: { onCancel(): void }) {
  const t = useWording(chipWording);
  return (
    <Modal part="load-failed" title={t.loadFailedTitle} onCancel={onCancel}>
      <p id="load-failed-summary" class="body">
        {t.loadFailed}
      </p>
      <footer role="none">
        <Button onClick={onCancel}>{t.cancel}</Button>
        <Button class="primary" onClick={() => location.reload()}>
          {t.reload}
        </Button>
      </footer>
    </Modal>
  );
}

function Interface({ view, actions, connect }: { view: View; actions: Actions; connect: Connect }) {
  const t = useWording(chipWording);
  const { state, hasTools, dialog, invitation, question } = view;
  const loaded = typeof connect === 'object' ? connect : undefined;
  const paired = hasTools && state.status !== 'unpaired' ? state : undefined;
  return (
    <>
      <Dock>
        {/* Screen readers announce a change only in a region that was there before it. */}
        <div class="unseen" role="status">
          {paired && <p>{(paired.paused ? t.announcePaused : t.announceConnected)(paired.agent)}</p>}
          {paired && view.blockedTab && <p>{t.announceBlockedTab}</p>}
          {paired && view.waiting.length > 0 && <p>{t.announceWaiting}</p>}
          {hasTools && invitation && <p>{t.announceInvitation(invitation.agent)}</p>}
        </div>
        {hasTools && invitation && !dialog && loaded && (
          <loaded.InvitationCard invitation={invitation} actions={actions} />
        )}
        {paired && <Chip view={view} state={paired} actions={actions} />}
      </Dock>
      {dialog && loaded && <loaded.ConnectDialog dialog={dialog} actions={actions} />}
      {dialog && connect === 'failed' && <LoadFailed onCancel={() => actions.dismiss()} />}
      {question && <QuestionDialog question={question} actions={actions} />}
    </>
  );
}

export function mountInterface({
  options,
  actions,
}: {
  options: TabwireOptions;
  actions: Actions;
}): (view: View) => void {
  const root = createRoot(styles);
  let view: View | undefined;
  let connect: Connect = 'unloaded';
  let moves = 0;

  function draw(): void {
    if (!view) return;
    render(
      <Options.Provider value={options}>
        <Moves.Provider value={moves}>
          <Interface view={view} actions={actions} connect={connect} />
        </Moves.Provider>
      </Options.Provider>,
      root,
    );
  }

  async function load(): Promise<void> {
    connect = 'loading';
    try {
      connect = await import('./connect.ts');
      addStyles(root, connect.styles);
    } catch {
      connect = 'failed';
    }
    draw();
  }

  keepOnTop(root.host, () => {
    moves++;
    draw();
  });

  return (next) => {
    const opening = next.dialog && !view?.dialog;
    view = next;
    const wanted = next.dialog || (next.invitation && next.hasTools);
    if (connect === 'unloaded' ? wanted : connect === 'failed' && opening) void load();
    draw();
  };
}
