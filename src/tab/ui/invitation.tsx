// Offers to join this tab to the agent that another tab is paired with. It never takes the focus.
import { useContext } from 'preact/hooks';
import type { Actions, Invitation } from '../view.ts';
import { Approve } from './approve.tsx';
import { Button } from './button.tsx';
import { Options, useWording } from './context.ts';
import { ProblemNote } from './problem.tsx';
import { chipWording } from './wording/chip.ts';
import { dialogWording } from './wording/dialog.ts';

export function InvitationCard({ invitation, actions }: { invitation: Invitation; actions: Actions }) {
  const t = useWording({ ...chipWording, ...dialogWording });
  const { app, notice } = useContext(Options);
  const { agent, consent, path, busy, problem } = invitation;
  const options = [
    consent.readOnly
      ? t.invitationReadOnly
      : `${t.destructiveEdits}: ${consent.destructive === 'ask' ? t.askEachTime : t.restorePointFirst}`,
    consent.inBrowserAgents ? t.inBrowserAgents : t.invitationNoInBrowserAgents,
    consent.exactCapture ? t.exactCapture : t.invitationNoExactCapture,
  ];
  const decline = () => actions.answerInvitation(false);

  return (
    <section
      part="invitation"
      class="surface invitation"
      aria-labelledby="invitation-title"
      onCancel={decline}
    >
      <h2 id="invitation-title">{t.invitationTitle(agent)}</h2>
      <p class="muted">{t.invitation}</p>
      <ul>
        {options.map((option) => (
          <li key={option}>{option}</li>
        ))}
      </ul>
      {notice && <p class="note">{notice}</p>}
      {path === 'relay' && <p class="note">{t.viaRelay(app)}</p>}
      {!busy && <ProblemNote problem={problem} />}
      <footer role="none">
        <span class="muted" role="status">
          {busy && t.connecting}
        </span>
        <Button onClick={decline}>{t.notNow}</Button>
        <Approve
          subject={JSON.stringify([agent, consent, path])}
          busy={busy}
          onApprove={() => actions.answerInvitation(true)}
        >
          {t.connect}
        </Approve>
      </footer>
    </section>
  );
}
