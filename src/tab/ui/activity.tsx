import type { Activity } from '../view.ts';
import { useWording } from './context.ts';
import { chipWording } from './wording/chip.ts';

export const toneOf = ({ state }: Activity) =>
  state.is === 'running' ? 'running' : state.outcome === 'done' ? 'good' : 'bad';

export function Progress({ call: { tool, state } }: { call: Activity }) {
  const progress = state.is === 'running' ? state.progress : undefined;
  if (!progress?.total) return null;
  return <progress aria-label={tool} value={progress.done} max={progress.total} />;
}

function Call({ call }: { call: Activity }) {
  const t = useWording(chipWording);
  const { state } = call;
  const details = [
    new Date(call.startedAt).toLocaleTimeString(),
    state.is === 'ended' ? t.duration(state.ms) : state.progress?.message,
    call.caller === 'in-browser' && t.inBrowserAgent,
  ];
  return (
    <li>
      <div class="line">
        <code class="grow">{call.tool}</code>
        <span class={`outcome ${toneOf(call)}`}>
          {state.is === 'ended' ? t.outcome(state.outcome) : t.running}
        </span>
      </div>
      {call.arguments !== '{}' && <code class="muted">{call.arguments}</code>}
      <Progress call={call} />
      <small class="muted">{details.filter(Boolean).join(' · ')}</small>
    </li>
  );
}

export function ActivityList({ activity }: { activity: readonly Activity[] }) {
  const t = useWording(chipWording);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section part="activity" class="activity" aria-label={t.activity} tabIndex={0}>
      {activity.length === 0 && <p class="muted">{t.noActivity}</p>}
      <ol>
        {activity.toReversed().map((call) => (
          <Call key={call.id} call={call} />
        ))}
      </ol>
    </section>
  );
}
