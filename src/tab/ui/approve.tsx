// The one kind of button that gives an agent anything.
import type { ComponentChildren } from 'preact';
import { useContext, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Moves } from './context.ts';

/** Longer than a double click, and than it takes to notice that something new is under the pointer. */
const armingMs = 600;

interface Props {
  /** What a click would approve. The button is disabled for a moment whenever this changes. */
  subject: string;
  busy?: boolean;
  class?: string;
  onApprove(): void;
  children: ComponentChildren;
}

export function Approve({ subject, busy, class: look = 'primary', onApprove, children }: Props) {
  const shown = `${useContext(Moves)} ${subject}`;
  const [armedFor, setArmedFor] = useState<string>();
  const pressed = useRef(false);
  const armed = armedFor === shown && !busy;

  useLayoutEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    let timer: number | undefined;
    function rearm() {
      pressed.current = false;
      setArmedFor(undefined);
      clearTimeout(timer);
      timer = window.setTimeout(() => {
        timer = undefined;
        setArmedFor(shown);
      }, armingMs);
    }
    rearm();
    document.addEventListener('visibilitychange', rearm, { signal });
    // Someone who is clicking away at this spot has not seen the button yet.
    addEventListener('pointerdown', () => timer && rearm(), { capture: true, signal });
    return () => {
      listening.abort();
      clearTimeout(timer);
    };
  }, [shown]);

  // The click decides, never the form: `requestSubmit()` makes a trusted submit event, while Enter in a
  // field makes a trusted click on this button. A click by key has no `detail`, and no press before it.
  function click(event: MouseEvent) {
    event.preventDefault();
    if (event.isTrusted && armed && (event.detail === 0 || pressed.current)) onApprove();
  }

  return (
    <button
      type="submit"
      part="button approve"
      class={look}
      disabled={!armed}
      onMouseDown={(event) => {
        pressed.current = armed && event.isTrusted;
      }}
      onClick={click}
    >
      {children}
    </button>
  );
}
