import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import type { EditorView, LobbyView, TableView } from '../shared/views.ts';
import { Settings } from './account/settings.tsx';
import { SignIn } from './account/sign-in.tsx';
import { Editor } from './editor/editor.tsx';
import { Lobby } from './lobby/lobby.tsx';
import { joinRoom } from './room.ts';
import { page, startRouter } from './router.ts';
import { useStore } from './store.ts';
import { Table } from './table/table.tsx';
import { DeadEnd } from './ui/dead-end.tsx';
import { Toast } from './ui/toast.tsx';
import { visit } from './visit.ts';

async function load(path: string, leave: AbortSignal) {
  if (!visit.user) return <SignIn />;
  const [, section, id] = path.split('/');
  if (section === 'sign-in') return returnToSender();
  if (section === 'play' && id === 'settings') return <Settings />;
  if (section === 'editor' && id) {
    return <Editor key={id} room={await joinRoom<EditorView>(`editor/${id}`, leave)} />;
  }
  if (section === 'table' && id) {
    return <Table key={id} room={await joinRoom<TableView>(`table/${id}`, leave)} />;
  }
  if (path !== '/play') history.replaceState(null, '', `/play${location.search}`);
  return <Lobby room={await joinRoom<LobbyView>('lobby', leave)} />;
}

/** The page that approves `tabwire login` sends people here to sign in, and expects them back. */
function returnToSender() {
  const next = new URL(new URLSearchParams(location.search).get('next') ?? '/play', location.origin);
  location.replace(next.origin === location.origin ? next : '/play');
  return null;
}

function App() {
  return (
    <StrictMode>
      {useStore(page)}
      <Toast />
    </StrictMode>
  );
}

createRoot(document.getElementById('app') as HTMLElement).render(<App />);
startRouter({ load, failed: (error) => <DeadEnd reason={error.message} /> });
