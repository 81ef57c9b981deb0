// The account's settings, as the server last gave them.
import { useEffect, useRef, useState } from 'preact/hooks';
import { apiError } from '../../../protocol/api.ts';
import { limits } from '../../../protocol/limits.ts';
import { type SettingsReply, settingsReply } from '../../../protocol/settings-api.ts';

/** A refusal's code and the server's words for it, or `server-down`. */
export interface Refusal {
  error: string;
  detail?: string;
}

type Outcome = { reply: unknown } | { refusal: Refusal };
const down: Refusal = { error: 'server-down' };

/** Makes a change and rereads the settings. */
export type Change = (method: string, path: string, body?: object) => Promise<Outcome>;

async function request(url: string, method: string, body?: object): Promise<Outcome> {
  try {
    const response = await fetch(url, {
      method,
      headers: body && { 'content-type': 'application/json' },
      body: body && JSON.stringify(body),
      credentials: 'include',
      cache: 'no-store',
      redirect: 'error',
      signal: AbortSignal.timeout(limits.answerMs),
    });
    const reply: unknown = response.status === 204 ? undefined : await response.json();
    return response.ok ? { reply } : { refusal: apiError.parse(reply) };
  } catch {
    return { refusal: down };
  }
}

export function useAccount(server: string) {
  const [read, setRead] = useState<{ settings?: SettingsReply; refusal?: Refusal }>({});
  const [refusedChange, setRefusedChange] = useState<Refusal>();
  const newest = useRef(0);
  const base = `${server.replace(/\/+$/, '')}/account`;

  async function refresh(): Promise<void> {
    const mine = ++newest.current;
    const outcome = await request(`${base}/settings`, 'GET');
    if (mine !== newest.current) return;
    const settings = 'reply' in outcome ? settingsReply.safeParse(outcome.reply).data : undefined;
    const refusal = 'refusal' in outcome ? outcome.refusal : down;
    if (settings) setRead({ settings });
    // An outage keeps what is on show, which may be a key that will never be shown again.
    else
      setRead((last) => ({ refusal, settings: refusal.error === 'signed-out' ? undefined : last.settings }));
  }

  const change: Change = async (method, path, body) => {
    setRefusedChange(undefined);
    const outcome = await request(base + path, method, body);
    // What is to be removed and is already gone needs no apology.
    if ('refusal' in outcome && outcome.refusal.error !== 'not-found') setRefusedChange(outcome.refusal);
    await refresh();
    return outcome;
  };

  useEffect(() => {
    void refresh();
    const timer = setInterval(() => document.hidden || refresh(), limits.accountMs);
    return () => clearInterval(timer);
  }, [base]);

  function retry(): void {
    setRefusedChange(undefined);
    void refresh();
  }

  return { settings: read.settings, refusal: refusedChange ?? read.refusal, change, retry };
}
