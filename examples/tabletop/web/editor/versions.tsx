import { limits } from '../../shared/limits.ts';
import type { EditorView, Version } from '../../shared/views.ts';
import { count } from '../../shared/words.ts';
import { ago } from '../ui/ago.ts';
import { Button } from '../ui/button.tsx';
import { More } from '../ui/more.tsx';
import { attempt } from '../ui/toast.tsx';
import type { EditorRoom } from './actions.ts';

export function Versions({ room, view }: { room: EditorRoom; view: EditorView }) {
  const save = (form: FormData) => attempt(room.call('version_save', { name: String(form.get('name')) }));
  const restore = ({ id, name }: Version) =>
    attempt(room.call('version_restore', { version: id }), { text: `Restored “${name}”.` });

  return (
    <fieldset className="versions" disabled={!view.lease}>
      <form className="beside" action={save}>
        <input
          name="name"
          required
          maxLength={limits.name}
          aria-label="Version name"
          placeholder="Name this version"
        />
        <Button type="submit" label="Save" />
      </form>
      <div className="rows">
        <More items={view.versions}>
          {(version) => (
            <article key={version.id}>
              <div>
                <b>{version.name}</b>
                <small>
                  {count(version.entities, 'piece')} · {ago(version.savedAt)}
                </small>
              </div>
              <Button label="Restore" onClick={() => restore(version)} />
            </article>
          )}
        </More>
        {view.versions.length === 0 && (
          <p className="empty">
            Save a version to come back to. One is saved for you before an AI agent first deletes anything.
          </p>
        )}
      </div>
    </fieldset>
  );
}
