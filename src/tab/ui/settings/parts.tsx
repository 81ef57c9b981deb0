// The pieces that the settings panel's sections share.
import type { ComponentChildren } from 'preact';
import { createContext } from 'preact';
import { useContext, useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Button } from '../button.tsx';
import { useWording } from '../context.ts';
import { settingsWording } from '../wording/settings.ts';

/** Moves the focus to the heading of the section, before the control that has it goes away. */
const KeepFocus = createContext(() => {});
export const useKeepFocus = () => useContext(KeepFocus);

export function Section({ title, children }: { title: string; children: ComponentChildren }) {
  const heading = useRef<HTMLHeadingElement>(null);
  return (
    <section>
      <h3 ref={heading} tabIndex={-1}>
        {title}
      </h3>
      <KeepFocus.Provider value={() => heading.current?.focus()}>{children}</KeepFocus.Provider>
    </section>
  );
}

/** Gives the focus to the first control inside, when it appears. */
export function Focused({ children }: { children: ComponentChildren }) {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    // Its buttons are at the far end.
    ref.current?.scrollIntoView({ block: 'nearest' });
    ref.current?.querySelector<HTMLElement>('input, button')?.focus();
  }, []);
  return (
    <div ref={ref} class="card">
      {children}
    </div>
  );
}

interface ItemProps {
  name: string;
  details: (string | false)[];
  action: string;
  onAction(): void;
  children?: ComponentChildren;
}

export function Item({ name, details, action, onAction, children }: ItemProps) {
  const id = useId();
  const keepFocus = useKeepFocus();
  return (
    <li>
      <div class="line">
        <div class="grow">
          <strong id={id}>{name}</strong>
          {details.filter(Boolean).map((detail) => (
            <small key={detail} class="muted">
              {detail}
            </small>
          ))}
        </div>
        <Button
          aria-describedby={id}
          onClick={() => {
            keepFocus();
            onAction();
          }}
        >
          {action}
        </Button>
      </div>
      {children}
    </li>
  );
}

export function Copyable({ text }: { text: string }) {
  const t = useWording(settingsWording);
  const [outcome, setOutcome] = useState<'copied' | 'copyFailed'>();
  const id = useId();

  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome('copied');
    } catch {
      setOutcome('copyFailed');
    }
  }

  return (
    <div>
      <div class="copyable line">
        <code id={id} class="grow" dir="ltr">
          {text}
        </code>
        <Button aria-describedby={id} onClick={copy} onBlur={() => setOutcome(undefined)}>
          {outcome === 'copied' ? t.copied : t.copy}
        </Button>
      </div>
      <small role="status" class={outcome === 'copyFailed' ? 'bad' : 'unseen'}>
        {outcome && t[outcome]}
      </small>
    </div>
  );
}
