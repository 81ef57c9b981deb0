// The connect dialog, from a link or a click up to consent.
import { useContext, useState } from 'preact/hooks';
import type { Consent } from '../types.ts';
import type { Actions, Dialog } from '../view.ts';
import { Button } from './button.tsx';
import { ConsentForm } from './consent.tsx';
import { Options, useWording } from './context.ts';
import { Modal } from './modal.tsx';
import { ProblemNote } from './problem.tsx';
import { chipWording } from './wording/chip.ts';
import { dialogWording } from './wording/dialog.ts';

const wording = { ...chipWording, ...dialogWording };

function EarlyStep({ dialog, actions }: { dialog: Exclude<Dialog, { step: 'consent' }>; actions: Actions }) {
  const t = useWording(wording);
  const { app } = useContext(Options);
  const { step } = dialog;
  const problem = step === 'looking' ? dialog.problem : undefined;
  const hopeful = !problem || problem.kind === 'no-bridge' || problem.kind === 'permission-pending';
  return (
    <>
      <div id="dialog-summary" class="body" aria-live="polite">
        {step !== 'looking' && <p>{t[step](app)}</p>}
        {step === 'looking' && hopeful && (
          <p class="line">
            <span class="spinner" />
            {t.looking}
          </p>
        )}
        <ProblemNote problem={problem} calm={hopeful} />
      </div>
      <footer role="none">
        <Button data-focus={step === 'link' || undefined} onClick={() => actions.dismiss()}>
          {t.cancel}
        </Button>
        {step !== 'looking' && (
          <Button
            class="primary"
            data-focus={step === 'explain' || undefined}
            onClick={(event) => event.isTrusted && actions.proceed()}
          >
            {t.continue}
          </Button>
        )}
      </footer>
    </>
  );
}

export function ConnectDialog({ dialog, actions }: { dialog: Dialog; actions: Actions }) {
  const t = useWording(wording);
  const [picked, setPicked] = useState<string>();
  // Kept here, so that "Read only" is still on when a code has expired and the form returns for a new one.
  const [changes, setChanges] = useState<Partial<Consent>>({});
  const { agents = [], switchingFrom } = dialog.step === 'consent' ? dialog : {};
  const agent = agents.length === 1 ? agents[0] : agents.find(({ session }) => session === picked);
  return (
    <Modal
      part="dialog"
      title={switchingFrom ? t.switchTitle(switchingFrom, agent?.name) : t.dialogTitle}
      // Forgetting the only agent swaps a button for the code field, which then needs the focus.
      step={`${dialog.step} ${agents.some(({ remembered }) => remembered)}`}
      onCancel={() => actions.dismiss()}
    >
      {dialog.step === 'consent' ? (
        <ConsentForm
          dialog={dialog}
          agent={agent}
          onPick={setPicked}
          changes={changes}
          onChanges={setChanges}
          actions={actions}
        />
      ) : (
        <EarlyStep dialog={dialog} actions={actions} />
      )}
    </Modal>
  );
}
