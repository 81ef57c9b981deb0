import { type SubmitEvent, useState } from 'react';
import type { Entity } from '../../shared/game.ts';
import { limits } from '../../shared/limits.ts';
import { Fan } from '../pieces/fan.tsx';
import { Button } from '../ui/button.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { signIn, signUp } from './auth.ts';

const modes = ['Sign up', 'Sign in'] as const;

const pitch = [
  { name: 'Design', symbol: '🎨', color: '#27406b', text: 'Lay out boards, decks, dice and tokens.' },
  { name: 'Play', symbol: '🎲', color: '#c4532d', text: 'Pull up a seat and invite your friends.' },
  { name: 'Delegate', symbol: '🤖', color: '#7a4a8c', text: 'Let your AI agent build and test with you.' },
].map((card, order): Entity => ({ ...card, id: card.name, kind: 'card', x: 0, y: 0, order }));

export function SignIn() {
  const [mode, setMode] = useState<(typeof modes)[number]>('Sign up');
  const [attempt, setAttempt] = useState<{ busy?: boolean; problem?: string }>({});
  const isNew = mode === 'Sign up';

  function submit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const account = { email: String(form.get('email')), password: String(form.get('password')) };
    setAttempt({ busy: true });
    const request = isNew ? signUp({ ...account, name: String(form.get('name')) }) : signIn(account);
    request.catch((error) => setAttempt({ problem: error.message }));
  }

  return (
    <main className="sign-in">
      <section className="felt">
        <p className="brand">Tabletop</p>
        <Fan pieces={pitch} />
        <div>
          <h1>From first idea to game night.</h1>
          <p>Design a board game in your browser, then play it with friends, or with your own AI agent.</p>
        </div>
      </section>
      <form onSubmit={submit}>
        <h2>{isNew ? 'Pull up a chair' : 'Welcome back'}</h2>
        <Tabs names={modes} current={mode} onChange={setMode} />
        {isNew && (
          <label className="field">
            Name
            <input name="name" required maxLength={limits.name} autoComplete="nickname" />
          </label>
        )}
        <label className="field">
          Email
          <input name="email" type="email" required autoComplete="email" />
        </label>
        <label className="field">
          Password
          <input
            name="password"
            type="password"
            required
            minLength={8}
            placeholder={isNew ? 'At least 8 characters' : undefined}
            autoComplete={isNew ? 'new-password' : 'current-password'}
          />
        </label>
        {attempt.problem && (
          <p className="problem" role="alert">
            {attempt.problem}
          </p>
        )}
        <Button
          type="submit"
          look="primary"
          label={isNew ? 'Create account' : 'Continue'}
          disabled={attempt.busy}
        />
      </form>
    </main>
  );
}
