import { CircleHelp, Keyboard } from 'lucide-react';
import { useState } from 'react';
import { Button } from './button.tsx';
import { Dialog } from './dialog.tsx';
import { connectAgent } from './header.tsx';
import { Menu } from './menu.tsx';

const everywhere = { 'Drag the background': 'Pan', Scroll: 'Zoom' };

export function HelpMenu({ controls }: { controls: Record<string, string> }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Menu
        trigger={(props) => (
          <Button label="Help" icon={CircleHelp} look="quiet" compact="narrow" {...props} />
        )}
        items={[connectAgent, { label: 'Controls', icon: Keyboard, onClick: () => setOpen(true) }]}
      />
      {open && (
        <Dialog title="Controls" onClose={() => setOpen(false)}>
          <dl className="controls">
            {Object.entries({ ...controls, ...everywhere }).map(([gesture, effect]) => (
              <div key={gesture}>
                <dt>{gesture}</dt>
                <dd>{effect}</dd>
              </div>
            ))}
          </dl>
        </Dialog>
      )}
    </>
  );
}
