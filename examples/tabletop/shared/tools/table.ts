import { defineTool } from 'tabwire/tab';
import { commands } from '../commands.ts';
import { paging } from './common.ts';

export const tableRead = defineTool({
  name: 'table_read',
  description:
    "Table: read the rules, the seats, your hand, the recent log and a page of the pieces. Other hands show only their size. Nothing enforces the game's rules or turns.",
  input: paging,
  effect: 'read',
  scope: 'read',
});

export const seatTake = defineTool({
  name: 'seat_take',
  description: 'Table: sit down, which every move needs.',
  input: commands.seat_take,
  effect: 'write',
  scope: 'play',
});

export const seatLeave = defineTool({
  name: 'seat_leave',
  description: 'Table: stand up. Your hand is shuffled back into its decks.',
  effect: 'write',
  scope: 'play',
});

export const deckShuffle = defineTool({
  name: 'deck_shuffle',
  description: 'Table: shuffle a deck.',
  input: commands.deck_shuffle,
  effect: 'write',
  scope: 'play',
});

export const cardsDraw = defineTool({
  name: 'cards_draw',
  description: 'Table: draw cards from a deck into your hand.',
  input: commands.cards_draw,
  effect: 'write',
  scope: 'play',
});

export const cardPlay = defineTool({
  name: 'card_play',
  description: "Table: play a card from your hand, face up: by default on your seat's pile near its deck.",
  input: commands.card_play,
  effect: 'write',
  scope: 'play',
});

export const pieceMove = defineTool({
  name: 'piece_move',
  description:
    "Table: move a token, die, deck or played card; x and y are its top left corner. A board's squares are 80 wide and begin 18 inside its corner. A track starts top left and turns back at each row's end.",
  input: commands.piece_move,
  effect: 'write',
  scope: 'play',
});

export const diceRoll = defineTool({
  name: 'dice_roll',
  description: 'Table: roll dice. The server decides the result.',
  input: commands.dice_roll,
  effect: 'write',
  scope: 'play',
});
