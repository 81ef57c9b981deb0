import type { TableView, User } from '../../shared/views.ts';
import type { Member, Room, RoomContext } from '../room.ts';
import { drawCards, leaveSeat, movePiece, playCard, rollDice, shuffleDeck, takeSeat } from './moves.ts';
import { copyOf, type TableState, viewOf } from './state.ts';
import { loadTable, saveTable } from './tables.ts';

export async function openTable(
  id: string,
  { db, members }: RoomContext,
): Promise<Room<TableView> | undefined> {
  const stored = await loadTable(db, id);
  if (!stored) return undefined;
  let { table } = stored;
  const paired = new WeakSet<Member>();

  const saved =
    <Input, Result>(move: (table: TableState, user: User, input: Input) => Result) =>
    async (input: Input, { user }: Member) => {
      const next = copyOf(table);
      const result = move(next, user, input);
      await saveTable(db, id, next);
      table = next;
      return result;
    };

  return {
    view({ user }) {
      const visitors = [...members].map((member) => ({ ...member.user, agent: paired.has(member) }));
      return { id, preview: stored.preview, ...viewOf(table, user, visitors) };
    },
    handlers: {
      agent_report: ({ active }, member) => {
        if (active) paired.add(member);
        else paired.delete(member);
      },
      seat_take: saved(takeSeat),
      seat_leave: saved(leaveSeat),
      deck_shuffle: saved(shuffleDeck),
      cards_draw: saved(drawCards),
      card_play: saved(playCard),
      piece_move: saved(movePiece),
      dice_roll: saved(rollDice),
    },
  };
}
