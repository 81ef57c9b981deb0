import { Play, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { limits } from '../../shared/limits.ts';
import type { Summary } from '../../shared/views.ts';
import { count } from '../../shared/words.ts';
import { Fan } from '../pieces/fan.tsx';
import { useRoom } from '../room.ts';
import { ago } from '../ui/ago.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Header, RobotButton } from '../ui/header.tsx';
import { Link } from '../ui/link.tsx';
import { Offline } from '../ui/offline.tsx';
import { attempt } from '../ui/toast.tsx';
import { visit } from '../visit.ts';
import { createProject, createTable, type LobbyRoom } from './actions.ts';
import { OpenTables } from './open-tables.tsx';
import { useLobbyTools } from './tools.ts';

export function Lobby({ room }: { room: LobbyRoom }) {
  const { view, link } = useRoom(room);
  const [creating, setCreating] = useState(false);
  useLobbyTools(room);

  return (
    <>
      <Header page="Lobby">
        <RobotButton />
      </Header>
      <Offline link={link} />
      <main className="page lobby">
        <header>
          <h1>What shall we play, {visit.user?.name}?</h1>
          <p>
            Make a game of your own, take a seat at one, or{' '}
            <Link href="/play/settings">bring your AI agent</Link>.
          </p>
        </header>
        <div>
          <h2>Your projects</h2>
          <div className="tiles">
            {view.projects.map((project) => (
              <Link key={project.id} href={`/editor/${project.id}`} className="tile">
                <Cover game={project}>{project.published && <span className="tag">Published</span>}</Cover>
                <h3>{project.name}</h3>
                <small>
                  {count(project.entities, 'piece')} · edited {ago(project.updatedAt)}
                </small>
              </Link>
            ))}
            <button type="button" className="tile new" onClick={() => setCreating(true)}>
              <Plus aria-hidden /> New project
            </button>
          </div>
          <h2>Published games</h2>
          <div className="games">
            {view.games.map((game) => (
              <article key={game.id} className="tile">
                <Cover game={game} />
                <h3>{game.name}</h3>
                <p>{game.about}</p>
                <footer>
                  <small>
                    {count(game.seats, 'seat')} · by {game.author}
                  </small>
                  <Button
                    label="Play"
                    icon={Play}
                    look="primary"
                    onClick={() => attempt(createTable(room, { game: game.id }))}
                  />
                </footer>
              </article>
            ))}
          </div>
        </div>
        <OpenTables room={room} tables={view.tables} />
      </main>
      {creating && <NewProject room={room} onClose={() => setCreating(false)} />}
    </>
  );
}

function Cover({ game, children }: { game: Summary; children?: ReactNode }) {
  return (
    <span className="cover felt">
      <Fan pieces={game.cover} />
      {children}
    </span>
  );
}

function NewProject({ room, onClose }: { room: LobbyRoom; onClose(): void }) {
  const run = (form: FormData) =>
    createProject(room, { name: String(form.get('name')), sample: form.has('sample') });
  return (
    <Dialog title="New project" action={{ label: 'Create', run }} onClose={onClose}>
      <label className="field">
        Name
        <input name="name" required maxLength={limits.name} defaultValue="Untitled game" />
      </label>
      <label className="check">
        <input name="sample" type="checkbox" defaultChecked /> Start from a copy of the sample game
      </label>
    </Dialog>
  );
}
