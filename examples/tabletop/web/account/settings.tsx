import { agent } from '../agent.ts';
import { Header, RobotButton } from '../ui/header.tsx';
import { Link } from '../ui/link.tsx';

const mountAgentSettings = (within: HTMLElement | null) =>
  within ? agent.openSettings({ within }) : undefined;

export function Settings() {
  return (
    <>
      <Header page="Settings">
        <RobotButton />
      </Header>
      <main className="page settings">
        <Link href="/play">← Lobby</Link>
        <h1>Settings</h1>
        <section>
          <h2>AI agents</h2>
          <div ref={mountAgentSettings} />
        </section>
      </main>
    </>
  );
}
