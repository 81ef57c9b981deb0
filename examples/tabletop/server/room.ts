// The lobby, each project and each table is a room: browsers join it, see a view and send commands.
import type { Checked, Command, Result } from '../shared/commands.ts';
import type { ServerMessage, User } from '../shared/views.ts';
import type { Database } from './database.ts';

/** One tab's connection. */
export interface Member {
  user: User;
  send(message: ServerMessage): void;
  /** Ends the connection for good, and tells the person why. */
  dismiss(reason: string): void;
}

export type Handlers = {
  [Name in Command]?: (input: Checked<Name>, member: Member) => Result<Name> | Promise<Result<Name>>;
};

export interface Room<View = unknown> {
  /** The one account that may join. Without it, any account may. */
  owner?: string;
  /** All that this member is ever sent. Nothing in it may be changed afterwards. */
  view(member: Member): View | Promise<View>;
  handlers: Handlers;
}

export interface RoomContext {
  db: Database;
  /** In order of arrival. */
  members: ReadonlySet<Member>;
  /** Dismisses the members of a room that no longer exists, once the present command is answered. */
  closeRoom(address: string, reason: string): void;
}
