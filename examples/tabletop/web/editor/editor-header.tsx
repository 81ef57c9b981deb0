import { Download, Ellipsis, Globe, Play, Trash2 } from 'lucide-react';
import { useState } from 'react';
import type { EditorView } from '../../shared/views.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Header } from '../ui/header.tsx';
import { HelpMenu } from '../ui/help.tsx';
import { Menu } from '../ui/menu.tsx';
import { attempt } from '../ui/toast.tsx';
import {
  deleteProject,
  deleteWarning,
  type EditorRoom,
  exportProject,
  publishWarning,
  startPlaytest,
} from './actions.ts';

const controls = {
  'Click a piece': 'Inspect it',
  'Click a deck': 'See its cards',
  'Drag a piece, or use the arrow keys': 'Move it',
};

function download(file: File) {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement('a'), { href, download: file.name }).click();
  URL.revokeObjectURL(href);
}

export function EditorHeader({ room, view }: { room: EditorRoom; view: EditorView }) {
  const [asking, ask] = useState<'publish' | 'delete'>();
  const close = () => ask(undefined);
  const publish = () =>
    attempt(room.call('project_publish', {}), { text: 'Published. It is in the lobby now.' });

  return (
    <Header page="Editor" title={view.game.name} tag={view.published ? 'Published' : 'Draft'}>
      <HelpMenu controls={controls} />
      <Menu
        trigger={(props) => (
          <Button label="Project" icon={Ellipsis} look="quiet" compact="always" {...props} />
        )}
        items={[
          {
            label: 'Export as zip',
            icon: Download,
            onClick: () => attempt(exportProject(view).then(download)),
          },
          { label: 'Delete project', icon: Trash2, disabled: !view.lease, onClick: () => ask('delete') },
        ]}
      />
      <Button label="Play-test" icon={Play} compact="narrow" onClick={() => attempt(startPlaytest(room))} />
      <Button
        label="Publish"
        icon={Globe}
        look="primary"
        compact="narrow"
        disabled={!view.lease}
        onClick={() => ask('publish')}
      />
      {asking === 'publish' && (
        <Dialog title="Publish this game?" action={{ label: 'Publish game', run: publish }} onClose={close}>
          <p>{publishWarning(view.game)}</p>
        </Dialog>
      )}
      {asking === 'delete' && (
        <Dialog
          title="Delete this project?"
          action={{ label: 'Delete for good', danger: true, run: () => deleteProject(room) }}
          onClose={close}
        >
          <p>{deleteWarning(view.game)}</p>
        </Dialog>
      )}
    </Header>
  );
}
