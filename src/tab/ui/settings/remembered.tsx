import { useEffect, useState } from 'preact/hooks';
import { remembered } from '../../storage.ts';
import { useWording } from '../context.ts';
import { chipWording } from '../wording/chip.ts';
import { settingsWording } from '../wording/settings.ts';
import { Item, Section } from './parts.tsx';

export function RememberedAgents() {
  const t = useWording({ ...chipWording, ...settingsWording });
  const [records, setRecords] = useState(remembered.all);
  const reread = () => setRecords(remembered.all());

  // A panel inside the app's page stays up while this tab pairs, and no event tells a tab of its own writes.
  useEffect(() => {
    const timer = setInterval(reread, 2000);
    return () => clearInterval(timer);
  }, []);

  return (
    <Section title={t.rememberedAgents}>
      {records.length === 0 && <p class="muted">{t.noRememberedAgents}</p>}
      <ul>
        {records.map(({ agent, grant, expires }) => (
          <Item
            key={grant.id}
            name={agent}
            details={[t.rememberedUntil(expires)]}
            action={t.forget}
            onAction={() => {
              remembered.erase(grant.id);
              reread();
            }}
          />
        ))}
      </ul>
    </Section>
  );
}
