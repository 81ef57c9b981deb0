import { type ReactNode, useState } from 'react';
import { Button } from './button.tsx';

const step = 60;

/** A list that renders a long collection a part at a time. */
export function More<Item>({ items, children }: { items: Item[]; children(item: Item): ReactNode }) {
  const [shown, setShown] = useState(step);
  const left = items.length - shown;
  return (
    <>
      {items.slice(0, shown).map(children)}
      {left > 0 && <Button label={`Show more (${left})`} look="quiet" onClick={() => setShown(shown * 2)} />}
    </>
  );
}
