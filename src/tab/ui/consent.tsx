// The step at which the person sees who is asking and for what, and decides.
import { useContext, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { readCode } from '../../protocol/code.ts';
import { limits } from '../../protocol/limits.ts';
import type { Consent } from '../types.ts';
import type { Actions, Dialog, WaitingAgent } from '../view.ts';
import { Approve } from './approve.tsx';
import { Button } from './button.tsx';
import { Choice } from './choice.tsx';
import { CodeField, type Mistake } from './code-field.tsx';
import { Options, useWording } from './context.ts';
import { Icon } from './icon.tsx';
import { ProblemNote } from './problem.tsx';
import { chipWording } from './wording/chip.ts';
import { dialogWording } from './wording/dialog.ts';

type ConsentStep = Extract<Dialog, { step: 'consent' }>;
const wording = { ...chipWording, ...dialogWording };
const rememberDays = limits.rememberMs / 86_400_000;

function Allowance({ agent, readOnly }: { agent: WaitingAgent; readOnly: boolean }) {
  const t = useWording(wording);
  const { app } = useContext(Options);
  const { read, write, destructive, 'needs-click': needsClick } = agent.tools;
  const changes = [
    write && t.canWrite(write),
    destructive && t.canDestroy(destructive),
    needsClick && t.canAsk(needsClick),
  ];
  const lines = [read && t.canRead(read), ...(readOnly ? [] : changes)].filter(Boolean);
  return (
    <div part="allowance" class="allowance">
      <div id="dialog-summary">
        <p>
          <strong>
            <bdi>{agent.name}</bdi>
          </strong>{' '}
          {t.wants(app)}
        </p>
        {agent.key && <small class="muted">{t.keyName(agent.key.name)}</small>}
      </div>
      <ul class="ticks" aria-label={t.willBeAllowed}>
        {(lines.length > 0 ? lines : [t.noTools]).map((line) => (
          <li key={line}>
            <Icon name="check" />
            {line}
          </li>
        ))}
      </ul>
      {!!agent.key?.scopes.length && <small class="muted">{t.keyAllows(agent.key.scopes)}</small>}
    </div>
  );
}

interface OptionsProps {
  offers: ConsentStep['offers'];
  consent: Consent;
  onChange(change: Partial<Consent>): void;
}

function ConsentOptions({ offers, consent, onChange }: OptionsProps) {
  const t = useWording(wording);
  const destructive = (value: Consent['destructive'], label: string) => (
    <Choice
      group="destructive"
      label={label}
      checked={consent.destructive === value}
      onChange={() => onChange({ destructive: value })}
    />
  );
  const flag = (name: 'readOnly' | 'inBrowserAgents' | 'exactCapture') => (
    <Choice label={t[name]} checked={consent[name]} onChange={(on) => onChange({ [name]: on })} />
  );
  return (
    <>
      <fieldset disabled={consent.readOnly}>
        <legend>{t.destructiveEdits}</legend>
        {offers.restorePoints && destructive('restore-point', t.restorePointFirst)}
        {destructive('ask', t.askEachTime)}
      </fieldset>
      {flag('readOnly')}
      {offers.inBrowserAgents && flag('inBrowserAgents')}
      {offers.exactCapture && flag('exactCapture')}
    </>
  );
}

interface Props {
  dialog: ConsentStep;
  agent: WaitingAgent | undefined;
  onPick(session: string): void;
  /** Where the person departs from the default options. */
  changes: Partial<Consent>;
  onChanges(changes: Partial<Consent>): void;
  actions: Actions;
}

export function ConsentForm({ dialog, agent, onPick, changes, onChanges, actions }: Props) {
  const t = useWording(wording);
  const { app, notice } = useContext(Options);
  const form = useRef<HTMLFormElement>(null);
  const field = useRef<HTMLInputElement>(null);
  const [mistake, setMistake] = useState<Mistake>();
  const [remember, setRemember] = useState(false);
  const consent = { ...dialog.consent, ...agent?.earlier, ...changes };
  const { agents, busy, problem } = dialog;

  // After a try fails, the next thing to do is to type over the code.
  useLayoutEffect(() => {
    if (busy || !problem) return;
    field.current?.focus();
    field.current?.select();
    form.current?.querySelector('[role=alert]')?.scrollIntoView({ block: 'nearest' });
  }, [busy, problem?.kind]);

  // On a small screen, a second agent may arrive while the place of the list is scrolled out of sight.
  useLayoutEffect(() => {
    if (!agent) form.current?.querySelector('fieldset')?.scrollIntoView({ block: 'nearest' });
  }, [!agent]);

  function allow() {
    if (!agent) return;
    const { session } = agent;
    if (agent.remembered) return actions.allow({ session, code: undefined, consent, remember: true });
    const typed = readCode(field.current?.value ?? '');
    if (typed.is === 'complete') return actions.allow({ session, code: typed.code, consent, remember });
    setMistake(typed);
    field.current?.focus();
  }

  return (
    <form ref={form} onSubmit={(event) => event.preventDefault()}>
      <div class="body">
        {agents.length > 1 && (
          <fieldset>
            <legend>{t.pickAgent}</legend>
            {agents.map(({ session, name, key, path }) => (
              <Choice
                key={session}
                group="agent"
                label={name}
                hint={[key && t.keyName(key.name), t[path]].filter(Boolean).join(' · ')}
                checked={session === agent?.session}
                onChange={() => onPick(session)}
              />
            ))}
          </fieldset>
        )}
        {agent && <Allowance agent={agent} readOnly={consent.readOnly} />}
        {notice && (
          <p part="notice" class="note">
            {notice}
          </p>
        )}
        {agent?.path === 'relay' && (
          <div class="relay">
            <p part="relay" class="note">
              {t.viaRelay(app)}
            </p>
            <ProblemNote problem={dialog.direct} calm />
          </div>
        )}
        {agent?.remembered ? (
          <div class="line">
            <p class="grow">{t.noCodeNeeded}</p>
            <Button onClick={() => actions.forget(agent.session)}>{t.forget}</Button>
          </div>
        ) : (
          <CodeField field={field} mistake={mistake} onMistake={setMistake} />
        )}
        {!busy && <ProblemNote problem={problem} />}
        <div part="options" class="options">
          <ConsentOptions
            offers={dialog.offers}
            consent={consent}
            onChange={(change) => onChanges({ ...changes, ...change })}
          />
          {!agent?.remembered && (
            <Choice
              label={t.remember}
              hint={t.rememberHint(rememberDays)}
              checked={remember}
              onChange={setRemember}
            />
          )}
        </div>
      </div>
      <footer role="none">
        <span class="muted" role="status">
          {busy ? t.connecting : !agent && t.pickFirst}
        </span>
        <Button onClick={() => (agent ? actions.deny(agent.session) : actions.dismiss())}>{t.deny}</Button>
        <Approve
          subject={JSON.stringify([agent, dialog.switchingFrom, dialog.consent])}
          busy={busy || !agent}
          onApprove={allow}
        >
          {t.allow}
        </Approve>
      </footer>
    </form>
  );
}
