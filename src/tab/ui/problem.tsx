import { useContext } from 'preact/hooks';
import type { Problem } from '../view.ts';
import { Options, useWording } from './context.ts';
import { Icon } from './icon.tsx';
import { problemWording } from './wording/problems.ts';

/** A `calm` problem is only worth knowing: nothing has failed. */
export function ProblemNote({ problem, calm }: { problem: Problem | undefined; calm?: boolean }) {
  const t = useWording(problemWording);
  const { app } = useContext(Options);
  if (!problem) return null;
  return (
    <p
      key={problem.kind}
      part="problem"
      data-kind={problem.kind}
      class={calm ? 'note' : 'note problem'}
      role={calm ? undefined : 'alert'}
    >
      <Icon name="alert" />
      {problem.kind === 'csp' ? t.csp(app, problem.connectSrc) : t[problem.kind](app)}
    </p>
  );
}
