import { Bot, LogOut, Settings } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTabwire } from 'tabwire/react';
import { signOut } from '../account/auth.ts';
import { agent } from '../agent.ts';
import { navigate } from '../router.ts';
import { usePageOpenTool } from '../tools.ts';
import { visit } from '../visit.ts';
import { Button } from './button.tsx';
import { Link } from './link.tsx';
import { Menu } from './menu.tsx';
import { attempt } from './toast.tsx';

interface Props {
  /** Where the person is. It also titles the tab, by which an agent tells tabs apart. */
  page: string;
  /** What is open there. */
  title?: string;
  tag?: string | false;
  children?: ReactNode;
}

export function Header({ page, title, tag, children }: Props) {
  usePageOpenTool();
  const name = visit.user?.name ?? '';
  return (
    <header className="header">
      <title>{[title, page, 'Tabletop'].filter(Boolean).join(' · ')}</title>
      <Link href="/play" className="brand" aria-label="Tabletop lobby">
        <span>Tabletop</span>
      </Link>
      {title && <h1>{title}</h1>}
      {tag && <span className="tag">{tag}</span>}
      <nav>
        {children}
        <Menu
          trigger={(props) => (
            <button type="button" className="avatar" aria-label="Account" {...props}>
              {initial(name)}
            </button>
          )}
          heading={name}
          items={[
            { label: 'Settings', icon: Settings, onClick: () => attempt(navigate('/play/settings')) },
            { label: 'Sign out', icon: LogOut, onClick: () => attempt(signOut()) },
          ]}
        />
      </nav>
    </header>
  );
}

export const initial = (name: string) => [...name][0]?.toUpperCase();

export const connectAgent = { label: 'Connect AI agent', icon: Bot, onClick: () => agent.openDialog() };

export function RobotButton() {
  const { status } = useTabwire(agent);
  return <Button {...connectAgent} compact="always" data-lit={status !== 'unpaired'} />;
}
