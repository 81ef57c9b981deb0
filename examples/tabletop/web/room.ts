// The tab's line to a room on the server: a view that stays current, and a way to send commands.
import type { Command, Input, Result } from '../shared/commands.ts';
import { limits } from '../shared/limits.ts';
import { applyPatch } from '../shared/merge-patch.ts';
import { Refusal } from '../shared/refusal.ts';
import { closeCodes, type ServerMessage } from '../shared/views.ts';
import { createStore, type Store, useStore } from './store.ts';

export type Link = { is: 'live' } | { is: 'reconnecting' } | { is: 'ended'; reason: string };

export interface Room<View> {
  readonly view: View;
  readonly state: Store<{ view: View; link: Link }>;
  /** Settles after the view shows what the command did. */
  call<Name extends Command>(command: Name, input: Input<Name>): Promise<Result<Name>>;
}

const retryMs = 1000;

/** Resolves once there is a view, and stays in the room until `leave` aborts. */
export function joinRoom<View>(address: string, leave: AbortSignal) {
  const pending = new Map<number, { resolve(result: never): void; reject(error: Error): void }>();
  let room: Room<View> | undefined;
  let socket: WebSocket;
  let lastId = 0;

  const call: Room<View>['call'] = (command, input) =>
    new Promise((resolve, reject) => {
      if (socket.readyState !== WebSocket.OPEN) {
        throw new Error('The server is out of reach, so nothing was changed. Try again in a moment.');
      }
      const message = new TextEncoder().encode(JSON.stringify({ id: ++lastId, command, input }));
      if (message.length > limits.messageBytes) {
        throw new Refusal('invalid-input', 'That is too much for one change. Send it in smaller batches.');
      }
      pending.set(lastId, { resolve, reject });
      socket.send(message);
    });

  function settle(answer: Exclude<ServerMessage, { type: 'patch' }>) {
    const caller = pending.get(answer.id);
    pending.delete(answer.id);
    if (answer.type === 'result') caller?.resolve(answer.result as never);
    else caller?.reject(answer.code ? new Refusal(answer.code, answer.message) : new Error(answer.message));
  }

  return new Promise<Room<View>>((resolve, reject) => {
    function show(view: View) {
      if (room) return room.state.set({ view, link: { is: 'live' } });
      const state = createStore<{ view: View; link: Link }>({ view, link: { is: 'live' } });
      room = {
        state,
        call,
        get view() {
          return state.get().view;
        },
      };
      resolve(room);
    }

    function closed({ code, reason }: CloseEvent) {
      for (const caller of pending.values()) {
        caller.reject(
          new Error('The connection dropped. Check whether that change arrived before you repeat it.'),
        );
      }
      pending.clear();
      if (leave.aborted) return reject(leave.reason);
      if (code === closeCodes.signedOut) return location.reload();
      const link: Link = code === closeCodes.gone ? { is: 'ended', reason } : { is: 'reconnecting' };
      if (!room) return reject(new Error(reason || 'The server is out of reach. Reload to try again.'));
      room.state.set({ view: room.view, link });
      if (link.is === 'reconnecting') setTimeout(connect, retryMs);
    }

    function connect() {
      if (leave.aborted) return;
      // Each socket starts from nothing, so its first patch is the whole view.
      let view: unknown;
      socket = new WebSocket(`${location.origin.replace('http', 'ws')}/live/${address}`);
      socket.onclose = closed;
      socket.onmessage = ({ data }) => {
        const message: ServerMessage = JSON.parse(data);
        if (message.type !== 'patch') return settle(message);
        view = applyPatch(view, message.patch);
        show(view as View);
      };
    }

    connect();
    leave.addEventListener('abort', () => socket.close());
  });
}

export const useRoom = <View>(room: Room<View>) => useStore(room.state);
