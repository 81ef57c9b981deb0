import type { LucideIcon } from 'lucide-react';
import { type ReactNode, useId } from 'react';
import { Button } from './button.tsx';

interface MenuItem {
  label: string;
  icon: LucideIcon;
  disabled?: boolean;
  onClick(): unknown;
}

interface Props {
  /** Renders the button that opens the menu. */
  trigger(props: { popoverTarget: string }): ReactNode;
  heading?: string;
  items: MenuItem[];
}

export function Menu({ trigger, heading, items }: Props) {
  const id = useId();
  return (
    <>
      {trigger({ popoverTarget: id })}
      <div id={id} popover="auto" className="menu">
        {heading && <p>{heading}</p>}
        {items.map((item) => (
          <Button key={item.label} look="quiet" popoverTarget={id} popoverTargetAction="hide" {...item} />
        ))}
      </div>
    </>
  );
}
