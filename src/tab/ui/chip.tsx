// Shows that an agent is connected and what it is doing, and lets the person stop it.
import { useRef, useState } from 'preact/hooks';
import type { TabwireState } from '../types.ts';
import type { Actions, View } from '../view.ts';
import { ActivityList, Progress, toneOf } from './activity.tsx';
import { Approve } from './approve.tsx';
import { Button } from './button.tsx';
import { useWording } from './context.ts';
import { Icon } from './icon.tsx';
import { chipWording } from './wording/chip.ts';

interface Props {
  view: View;
  state: Exclude<TabwireState, { status: 'unpaired' }>;
  actions: Actions;
}

export function Chip({ view, state, actions }: Props) {
  const t = useWording(chipWording);
  const [open, setOpen] = useState(false);
  const toggle = useRef<HTMLButtonElement>(null);
  const call = view.activity.findLast((each) => each.state.is === 'running') ?? view.activity.at(-1);
  const connected = state.status === 'connected';
  const tone = state.paused || !connected ? 'held' : call?.state.is === 'running' ? 'running' : 'good';

  /** For buttons that go away when they are used, and would take the focus with them. */
  const keepingFocus = (action: () => void) => () => {
    toggle.current?.focus();
    action();
  };

  function collapse(event: Event) {
    if (!open) return;
    event.preventDefault();
    toggle.current?.focus();
    setOpen(false);
  }

  // The bar comes first for the keyboard, and last on screen, so that it stays put when the rest appears.
  return (
    <section part="chip" class="surface chip" aria-label={t.chipLabel} onCancel={collapse}>
      <div class="bar">
        <span class={`dot ${tone}`} />
        <div class="grow">
          <strong>{(connected ? t.connected : t.reconnecting)(state.agent)}</strong>
          <small class="muted">
            {t[state.path]}
            {state.paused && ` · ${t.paused}`}
            {call && !state.paused && (
              <span class={toneOf(call) === 'bad' ? 'bad' : undefined}>
                {` · ${call.tool} · ${call.state.is === 'ended' ? t.outcome(call.state.outcome) : t.running}`}
              </span>
            )}
          </small>
        </div>
        {state.paused ? (
          <Approve subject={state.agent} onApprove={keepingFocus(() => actions.resume())}>
            <Icon name="play" />
            <span class="label">{t.resume}</span>
          </Approve>
        ) : (
          <Button class="quiet" onClick={keepingFocus(() => actions.pause())}>
            <Icon name="pause" />
            <span class="label">{t.pause}</span>
          </Button>
        )}
        <Button class="quiet" onClick={() => actions.disconnect()}>
          <Icon name="power" />
          <span class="label">{t.disconnect}</span>
        </Button>
        <button
          ref={toggle}
          type="button"
          part="button"
          class="quiet"
          title={t.activity}
          aria-label={t.activity}
          aria-expanded={open}
          onClick={() => setOpen(!open)}
        >
          <Icon name="chevron" />
        </button>
        {call && !open && <Progress call={call} />}
      </div>
      {view.blockedTab && (
        <div part="blocked-tab" class="row">
          <p class="grow">{t.blockedTab}</p>
          <Button class="quiet" onClick={keepingFocus(() => actions.answerBlockedTab(false))}>
            {t.notNow}
          </Button>
          <Button class="primary" onClick={keepingFocus(() => actions.answerBlockedTab(true))}>
            {t.openTab}
          </Button>
        </div>
      )}
      {view.waiting.length > 0 && (
        <div part="waiting" class="row">
          <p class="grow">{t.waiting(view.waiting)}</p>
          <Button onClick={() => actions.openDialog()}>{t.switchAgent}</Button>
        </div>
      )}
      {open && view.remembered && (
        <div class="row">
          <p class="grow">{t.remembered}</p>
          <Button onClick={keepingFocus(() => actions.forget())}>{t.forget}</Button>
        </div>
      )}
      {open && <ActivityList activity={view.activity} />}
    </section>
  );
}
