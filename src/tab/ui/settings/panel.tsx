import { useContext } from 'preact/hooks';
import { Button } from '../button.tsx';
import { Choice } from '../choice.tsx';
import { Options, useWording } from '../context.ts';
import { problemWording } from '../wording/problems.ts';
import { settingsWording } from '../wording/settings.ts';
import { type Refusal, useAccount } from './account.ts';
import { Keys } from './keys.tsx';
import { Copyable, Item, Section } from './parts.tsx';
import { RememberedAgents } from './remembered.tsx';

function HowToConnect({ site }: { site: string }) {
  const t = useWording(settingsWording);
  const { app, server } = useContext(Options);
  return (
    <Section title={t.howToConnect}>
      <ol>
        {server !== undefined && (
          <li>
            {t.stepLogin}
            <Copyable text={`npx tabwire login ${site}`} />
          </li>
        )}
        <li>
          {t.stepInstall(app)}
          <Copyable text={`npx tabwire install ${site}`} />
        </li>
        <li>{t.stepPair(app)}</li>
      </ol>
    </Section>
  );
}

function RefusalNote({
  refusal: { error, detail },
  onRetry,
}: {
  refusal: Refusal;
  onRetry?: (() => void) | false;
}) {
  const t = useWording({ ...problemWording, ...settingsWording });
  const { app } = useContext(Options);
  const known = error === 'signed-out' || error === 'server-down';
  return (
    <div part="problem" data-kind={error} class="note problem line">
      <p class="grow" role="alert">
        {known ? t[error](app) : (detail ?? t.refused(error))}
      </p>
      {onRetry && <Button onClick={onRetry}>{t.tryAgain}</Button>}
    </div>
  );
}

function AccountSettings({ server }: { server: string }) {
  const t = useWording(settingsWording);
  const { settings, refusal, change, retry } = useAccount(server);
  const note = refusal && <RefusalNote refusal={refusal} onRetry={!settings && retry} />;
  if (!settings) return note ?? <p role="status">{t.loading}</p>;
  return (
    <>
      {note}
      <div class="card">
        <Choice
          label={t.access}
          hint={t.accessHint(settings.account.name)}
          checked={settings.access}
          onChange={(access) => change('PUT', '/access', { access })}
        />
      </div>
      <HowToConnect site={settings.site} />
      <Section title={t.sessions}>
        {settings.sessions.length === 0 && <p class="muted">{t.noSessions}</p>}
        <ul>
          {settings.sessions.map(({ id, agent, key, tabs, calls, startedAt, seenAt, away }) => (
            <Item
              key={id}
              name={agent}
              details={[t.sessionDetails(key.name, tabs, calls, startedAt), away && t.sessionAway(seenAt)]}
              action={t.endSession}
              onAction={() => change('DELETE', `/sessions/${id}`)}
            />
          ))}
        </ul>
      </Section>
      <Section title={t.keys}>
        <Keys key={settings.account.id} settings={settings} change={change} />
      </Section>
    </>
  );
}

export function Panel() {
  const t = useWording(settingsWording);
  const { app, server } = useContext(Options);
  return (
    <div class="body panel">
      <p id="settings-summary" class="muted">
        {t.settingsIntro(app)}
      </p>
      {server === undefined ? <HowToConnect site={location.origin} /> : <AccountSettings server={server} />}
      <RememberedAgents />
    </div>
  );
}
