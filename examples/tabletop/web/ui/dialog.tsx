import { type ReactNode, useId } from 'react';
import { Button } from './button.tsx';
import { attempt } from './toast.tsx';

interface Props {
  title: string;
  /** The button that goes ahead. Without one, the dialog only informs. */
  action?: { label: string; danger?: boolean; run(form: FormData): Promise<unknown> };
  onClose(): void;
  children: ReactNode;
}

const showModal = (dialog: HTMLDialogElement | null) => dialog?.showModal();

export function Dialog({ title, action, onClose, children }: Props) {
  const heading = useId();
  return (
    <dialog className="dialog" ref={showModal} onClose={onClose} aria-labelledby={heading}>
      <form
        method="dialog"
        onSubmit={({ currentTarget }) => action && attempt(action.run(new FormData(currentTarget)))}
      >
        <h2 id={heading}>{title}</h2>
        {children}
        <footer>
          <Button label={action ? 'Cancel' : 'Close'} onClick={onClose} />
          {action && (
            <Button type="submit" label={action.label} look={action.danger ? 'danger' : 'primary'} />
          )}
        </footer>
      </form>
    </dialog>
  );
}
