import { createAuthClient } from 'better-auth/client';

const auth = createAuthClient();

async function reloadAfter(request: Promise<{ error: { message?: string } | null }>) {
  const { error } = await request;
  if (error) throw new Error(error.message ?? 'The server could not do that. Try again.');
  location.reload();
}

export const signUp = (account: { name: string; email: string; password: string }) =>
  reloadAfter(auth.signUp.email(account));
export const signIn = (account: { email: string; password: string }) =>
  reloadAfter(auth.signIn.email(account));
export const signOut = () => reloadAfter(auth.signOut());
