// Keeps the rooms that have members, runs their commands, and sends each member what changed in its view.
import { z } from 'zod';
import { type Checked, type Command, commands } from '../shared/commands.ts';
import { diff } from '../shared/merge-patch.ts';
import { forbidden, invalid, Refusal } from '../shared/refusal.ts';
import type { Database } from './database.ts';
import { openEditor } from './editor/room.ts';
import { openLobby } from './lobby/room.ts';
import type { Handlers, Member, Room, RoomContext } from './room.ts';
import { openTable } from './table/room.ts';

export interface Request {
  id: number;
  command: string;
  input: unknown;
}

interface Live {
  room: Room;
  members: Set<Member>;
}

/** The lobby shows something of every room, so it follows them at a gentler pace. */
const lobbyDelayMs = 250;

export class Rooms {
  readonly #db: Database;
  readonly #live = new Map<string, Live>();
  readonly #sent = new WeakMap<Member, unknown>();
  #queue = Promise.resolve();
  #lobbyTimer: NodeJS.Timeout | undefined;

  constructor(db: Database) {
    this.#db = db;
  }

  join(address: string, member: Member) {
    this.#inTurn(async () => {
      const live = this.#live.get(address) ?? (await this.#open(address));
      if (!live || (live.room.owner ?? member.user.id) !== member.user.id) {
        return member.dismiss('There is no such project or table for this account. Pick one in the lobby.');
      }
      this.#live.set(address, live);
      live.members.add(member);
      await this.#sync(address);
    });
  }

  leave(address: string, member: Member) {
    this.#inTurn(async () => {
      const members = this.#live.get(address)?.members;
      if (!members?.delete(member)) return;
      if (members.size === 0) this.#live.delete(address);
      await this.#sync(address);
    });
  }

  /** The sender's view is brought up to date before the answer, so it can read its own write. */
  run(address: string, member: Member, { id, command, input }: Request) {
    this.#inTurn(async () => {
      const live = this.#live.get(address);
      if (!live?.members.has(member)) return;
      try {
        if (!isCommand(command)) invalid('There is no such command.');
        const result = await handle(live.room.handlers, command, input, member);
        await this.#sync(address);
        member.send({ type: 'result', id, result });
        this.#syncLobbySoon();
      } catch (error) {
        member.send({ type: 'failure', id, ...explain(error) });
      }
    });
  }

  /** SQLite takes one writer at a time anyway, and taking turns spares the rooms all races. */
  #inTurn(task: () => unknown) {
    this.#queue = this.#queue.then(task).then(() => {}, console.error);
  }

  async #open(address: string): Promise<Live | undefined> {
    const members = new Set<Member>();
    const room = await openRoom(address, {
      db: this.#db,
      members,
      closeRoom: (closed, reason) => this.#close(closed, reason),
    });
    return room && { room, members };
  }

  #close(address: string, reason: string) {
    const members = this.#live.get(address)?.members ?? [];
    this.#live.delete(address);
    this.#inTurn(() => {
      for (const member of members) member.dismiss(reason);
    });
  }

  async #sync(address: string) {
    const live = this.#live.get(address);
    if (!live) return;
    for (const member of live.members) {
      const view = await live.room.view(member);
      const patch = diff(this.#sent.get(member), view);
      this.#sent.set(member, view);
      if (patch) member.send({ type: 'patch', patch });
    }
  }

  #syncLobbySoon() {
    this.#lobbyTimer ??= setTimeout(() => {
      this.#lobbyTimer = undefined;
      this.#inTurn(() => this.#sync('lobby'));
    }, lobbyDelayMs);
  }
}

function openRoom(address: string, context: RoomContext) {
  if (address === 'lobby') return openLobby(context);
  const [, kind, id = ''] = /^(editor|table)\/(\w+)$/.exec(address) ?? [];
  if (kind === 'editor') return openEditor(id, context);
  if (kind === 'table') return openTable(id, context);
}

const isCommand = (name: string): name is Command => Object.hasOwn(commands, name);

function handle<Name extends Command>(handlers: Handlers, name: Name, input: unknown, member: Member) {
  const handler = handlers[name] ?? forbidden(`${name} belongs to another page.`);
  const { data, error } = commands[name].safeParse(input);
  if (error) invalid(z.prettifyError({ issues: error.issues.slice(0, 5) }));
  return handler(data as Checked<Name>, member);
}

function explain(error: unknown) {
  if (error instanceof Refusal) return { code: error.code, message: error.message };
  console.error(error);
  return { message: 'The server could not do that. Try again.' };
}
