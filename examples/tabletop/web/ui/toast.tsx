import { useEffect } from 'react';
import { createStore, useStore } from '../store.ts';

interface Notice {
  text: string;
  failed?: boolean;
  undo?(): Promise<unknown>;
}

const notice = createStore<Notice | undefined>(undefined);
const shownMs = 7000;

const toast = notice.set;

/** How a button runs a command: a failure becomes a toast. */
export async function attempt(action: Promise<unknown>, success?: Notice) {
  try {
    await action;
    if (success) toast(success);
  } catch (error) {
    toast({ text: (error as Error).message, failed: true });
  }
}

export function Toast() {
  const shown = useStore(notice);
  useEffect(() => {
    if (!shown) return;
    const timer = setTimeout(() => toast(undefined), shownMs);
    return () => clearTimeout(timer);
  }, [shown]);

  const undo = shown?.undo;
  return (
    <div role="status">
      {shown && (
        <p className="toast" data-failed={shown.failed}>
          {shown.text}
          {undo && (
            <button type="button" onClick={() => attempt(undo(), { text: 'Undone.' })}>
              Undo
            </button>
          )}
        </p>
      )}
    </div>
  );
}
