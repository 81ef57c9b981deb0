import type { ComponentChildren } from 'preact';
import { useContext, useLayoutEffect, useRef } from 'preact/hooks';
import { Moves } from './context.ts';
import { Icon } from './icon.tsx';

interface Props {
  part: 'dialog' | 'question' | 'settings' | 'load-failed';
  title: string;
  /** Focus is placed again whenever this changes: on the element marked `data-focus`, else on the title. */
  step?: string;
  /** Esc, or the system's way back. */
  onCancel(): void;
  children: ComponentChildren;
}

export function Modal({ part, title, step, onCancel, children }: Props) {
  const ref = useRef<HTMLDialogElement>(null);
  const moves = useContext(Moves);
  const urgent = part === 'question';

  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    // Closing, unlike removal, gives focus back to where it was.
    return () => dialog?.close();
  }, [moves]);

  useLayoutEffect(() => {
    const find = (selector: string) => ref.current?.querySelector<HTMLElement>(selector);
    (find('[data-focus]') ?? find('h2'))?.focus();
  }, [moves, step]);

  return (
    <dialog
      ref={ref}
      part={part}
      class={`surface ${part}`}
      role={urgent ? 'alertdialog' : undefined}
      aria-labelledby={`${part}-title`}
      aria-describedby={`${part}-summary`}
      onCancel={(event) => {
        event.preventDefault();
        onCancel();
      }}
    >
      <div class="head">
        <span class="badge">
          <Icon name={urgent ? 'alert' : 'agent'} />
        </span>
        <h2 id={`${part}-title`} tabIndex={-1}>
          {title}
        </h2>
      </div>
      {children}
    </dialog>
  );
}
