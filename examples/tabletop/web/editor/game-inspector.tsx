import type { Input } from '../../shared/commands.ts';
import { limits } from '../../shared/limits.ts';
import type { EditorView } from '../../shared/views.ts';
import { attempt } from '../ui/toast.tsx';
import type { EditorRoom } from './actions.ts';
import { TextField } from './fields.tsx';

export function GameInspector({ room, view: { game, lease } }: { room: EditorRoom; view: EditorView }) {
  const save = (change: Input<'project_update'>) => attempt(room.call('project_update', change));
  return (
    <fieldset className="inspector" disabled={!lease}>
      <header>
        <h2>Game</h2>
      </header>
      <TextField label="Name" value={game.name} maxLength={limits.name} save={(name) => save({ name })} />
      <TextField label="In one line" lines={2} value={game.about} save={(about) => save({ about })} />
      <TextField
        label="Seats"
        type="number"
        value={game.seats}
        save={(seats) => save({ seats: Number(seats) })}
      />
      <TextField label="Rules" lines={14} value={game.rules} save={(rules) => save({ rules })} />
    </fieldset>
  );
}
