import { useState } from 'preact/hooks';
import { type KeyInfo, newKeyReply, type SettingsReply } from '../../../protocol/settings-api.ts';
import { Button } from '../button.tsx';
import { Choice } from '../choice.tsx';
import { useWording } from '../context.ts';
import { chipWording } from '../wording/chip.ts';
import { settingsWording } from '../wording/settings.ts';
import type { Change } from './account.ts';
import { Copyable, Focused, Item, useKeepFocus } from './parts.tsx';

const wording = { ...chipWording, ...settingsWording };

interface Props {
  settings: SettingsReply;
  change: Change;
}

function Key({ info, settings, change }: Props & { info: KeyInfo }) {
  const t = useWording(wording);
  const keepFocus = useKeepFocus();
  const [asking, setAsking] = useState(false);
  const scopes = info.scopes.map((scope) => settings.scopes[scope] ?? scope).join('; ');

  const answer = (revoke: boolean) => () => {
    keepFocus();
    setAsking(false);
    if (revoke) void change('DELETE', `/keys/${info.id}`);
  };

  return (
    <Item
      name={info.name}
      details={[scopes || t.noScopes, t.keyDetails(info.hint, info.createdAt, info.usedAt)]}
      action={t.revoke}
      onAction={() => setAsking(!asking)}
    >
      {asking && (
        <Focused>
          <p role="alert">{t.revokeWarning}</p>
          <div class="buttons">
            <Button onClick={answer(false)}>{t.cancel}</Button>
            <Button class="danger" onClick={answer(true)}>
              {t.revokeConfirm}
            </Button>
          </div>
        </Focused>
      )}
    </Item>
  );
}

function KeyForm({ settings, change, onEnd }: Props & { onEnd(key?: string): void }) {
  const t = useWording(wording);
  const [name, setName] = useState('');
  const [scopes, setScopes] = useState<string[]>([]);
  const [busy, setBusy] = useState(false);

  async function create(event: Event) {
    event.preventDefault();
    if (busy) return;
    setBusy(true);
    const outcome = await change('POST', '/keys', { name, scopes });
    setBusy(false);
    const made = 'reply' in outcome && newKeyReply.safeParse(outcome.reply).data;
    if (made) onEnd(made.key);
  }

  return (
    <form onSubmit={create}>
      <Focused>
        <div class="field">
          <label for="key-name">{t.newKeyName}</label>
          <input
            id="key-name"
            type="text"
            required
            pattern=".*\S.*"
            maxLength={64}
            autocomplete="off"
            aria-describedby="key-name-hint"
            onInput={(event) => setName(event.currentTarget.value)}
          />
          <small id="key-name-hint" class="muted">
            {t.newKeyNameHint}
          </small>
        </div>
        <fieldset hidden={Object.keys(settings.scopes).length === 0}>
          <legend>{t.newKeyScopes}</legend>
          {Object.entries(settings.scopes).map(([scope, label]) => (
            <Choice
              key={scope}
              label={label}
              checked={scopes.includes(scope)}
              onChange={(on) => setScopes(on ? [...scopes, scope] : scopes.filter((each) => each !== scope))}
            />
          ))}
        </fieldset>
        <div class="buttons">
          <Button onClick={() => onEnd()}>{t.cancel}</Button>
          <Button type="submit" class="primary" aria-disabled={busy}>
            {t.createKey}
          </Button>
        </div>
      </Focused>
    </form>
  );
}

export function Keys(props: Props) {
  const t = useWording(wording);
  const keepFocus = useKeepFocus();
  const [adding, setAdding] = useState<{ is: 'closed' | 'form' } | { is: 'shown'; key: string }>({
    is: 'closed',
  });
  const { keys } = props.settings;

  function end(key?: string) {
    keepFocus();
    setAdding(key ? { is: 'shown', key } : { is: 'closed' });
  }

  return (
    <>
      {keys.length === 0 && <p class="muted">{t.noKeys}</p>}
      <ul>
        {keys.map((info) => (
          <Key key={info.id} info={info} {...props} />
        ))}
      </ul>
      {adding.is === 'closed' && <Button onClick={() => setAdding({ is: 'form' })}>{t.newKey}</Button>}
      {adding.is === 'form' && <KeyForm {...props} onEnd={end} />}
      {adding.is === 'shown' && (
        <Focused>
          <p role="alert">{t.keyShownOnce}</p>
          <div part="new-key">
            <Copyable text={adding.key} />
          </div>
          <div class="buttons">
            <Button onClick={() => end()}>{t.keySaved}</Button>
          </div>
        </Focused>
      )}
    </>
  );
}
