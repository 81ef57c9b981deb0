import { useEffect } from 'react';
import { useTabwire, useTool } from 'tabwire/react';
import { inOrder } from '../../shared/game.ts';
import { forbidden, noSeat, notInHand } from '../../shared/refusal.ts';
import { pageOf } from '../../shared/tools/common.ts';
import * as specs from '../../shared/tools/table.ts';
import type { TableView } from '../../shared/views.ts';
import { agent } from '../agent.ts';
import { type Room, useRoom } from '../room.ts';

export type TableRoom = Room<TableView>;

const recentLines = 20;

export function useTableTools(room: TableRoom) {
  const allowed = () => room.view.seat !== undefined || noSeat;

  useTool(agent, {
    ...specs.tableRead,
    run(page) {
      const { seat, pieces, log, ...rest } = room.view;
      return {
        ...rest,
        yourSeat: seat ?? null,
        log: log.slice(-recentLines).map(({ player, text }) => `${player} ${text}`),
        pieces: pageOf(inOrder(pieces), page),
      };
    },
  });
  useTool(agent, { ...specs.seatTake, run: (input) => room.call('seat_take', input) });
  useTool(agent, { ...specs.seatLeave, allowed, run: () => room.call('seat_leave', {}) });
  useTool(agent, { ...specs.deckShuffle, allowed, run: (input) => room.call('deck_shuffle', input) });
  useTool(agent, { ...specs.cardsDraw, allowed, run: (input) => room.call('cards_draw', input) });
  useTool(agent, {
    ...specs.cardPlay,
    allowed,
    run: (input) =>
      room.view.hand.some(({ id }) => id === input.card)
        ? room.call('card_play', input)
        : forbidden(notInHand),
  });
  useTool(agent, { ...specs.pieceMove, allowed, run: (input) => room.call('piece_move', input) });
  useTool(agent, { ...specs.diceRoll, allowed, run: (input) => room.call('dice_roll', input) });
}

/** Tells the table whether this tab is paired, for the badge on its seat. */
export function useAgentBadge(room: TableRoom) {
  const active = useTabwire(agent).status !== 'unpaired';
  const live = useRoom(room).link.is === 'live';
  useEffect(() => {
    // It can fail only by losing the connection, and the next connection reports again.
    if (live) room.call('agent_report', { active }).catch(() => {});
  }, [room, active, live]);
}
