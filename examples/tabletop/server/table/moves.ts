// What players can do. A move changes a copy of the table, which is kept only if the move does not refuse.
import { randomInt } from 'node:crypto';
import type { Checked } from '../../shared/commands.ts';
import { byId, type Entity, isPlaced } from '../../shared/game.ts';
import { boundsOf, boxOf, gap, overlap, type Point, sizeOf } from '../../shared/geometry.ts';
import { limits } from '../../shared/limits.ts';
import { forbidden, invalid, noSeat, notInHand } from '../../shared/refusal.ts';
import type { Piece, User } from '../../shared/views.ts';
import { count, some } from '../../shared/words.ts';
import { type Player, playerOf, seatNumbers, shuffle, type TableState } from './state.ts';

export function takeSeat(table: TableState, user: User, wanted: Checked<'seat_take'>) {
  const current = playerOf(table, user);
  if (current) invalid(`You already have seat ${current.seat}. Leave it to take another.`);
  const free = seatNumbers(table).filter((seat) => !table.players.some((player) => player.seat === seat));
  if (free.length === 0) forbidden('Every seat is taken. Watch, or open another table.');
  const seat = wanted.seat ?? Math.min(...free);
  if (!free.includes(seat)) forbidden(`Seat ${seat} is not free. Free seats: ${free.join(', ')}.`);
  const player = { ...user, seat, hand: [] };
  table.players.push(player);
  record(table, player, `took seat ${seat}`);
  return { seat };
}

export function leaveSeat(table: TableState, user: User) {
  const player = seated(table, user);
  table.players = table.players.filter((other) => other !== player);
  // The next person in this seat must not learn the hand, nor the leaver where it went.
  for (const deck of new Set(player.hand.map((card) => card.deck ?? ''))) {
    const { cards } = deckOf(table, deck);
    cards.push(...player.hand.filter((card) => card.deck === deck));
    shuffle(cards);
  }
  record(table, player, 'left their seat');
}

export function shuffleDeck(table: TableState, user: User, { deck, gather }: Checked<'deck_shuffle'>) {
  const player = seated(table, user);
  const { piece, cards } = deckOf(table, deck);
  const played = gather ? Object.values(table.pieces).filter((card) => card.deck === deck) : [];
  for (const card of played) delete table.pieces[card.id];
  cards.push(...played);
  shuffle(cards);
  record(table, player, `${gather ? 'gathered and ' : ''}shuffled ${piece.name}`);
}

export function drawCards(table: TableState, user: User, { deck, count: wanted }: Checked<'cards_draw'>) {
  const player = seated(table, user);
  const { piece, cards } = deckOf(table, deck);
  if (cards.length < wanted) {
    invalid(`${piece.name} has ${count(cards.length, 'card')} left. Draw fewer, or gather its played cards.`);
  }
  if (player.hand.length + wanted > limits.hand)
    invalid(`A hand holds ${limits.hand} cards. Play some first.`);
  const drawn = cards.splice(-wanted).reverse();
  player.hand.push(...drawn);
  record(table, player, `drew ${count(wanted, 'card')} from ${piece.name}`);
  return { drawn: drawn.map(({ id, name, symbol, text }) => ({ id, name, symbol, text })) };
}

export function playCard(table: TableState, user: User, { card: id, x, y }: Checked<'card_play'>) {
  const player = seated(table, user);
  const card = player.hand.find((held) => held.id === id) ?? forbidden(notInHand);
  player.hand = player.hand.filter((held) => held !== card);
  const pile = pileFor(table, deckOf(table, card.deck ?? '').piece, player.seat);
  layOnTop(table, card, { x: x ?? pile.x, y: y ?? pile.y });
  record(table, player, `played ${card.name}`);
}

export function movePiece(table: TableState, user: User, { piece: id, x, y }: Checked<'piece_move'>) {
  const player = seated(table, user);
  const piece = pieceOf(table, id);
  if (piece.kind === 'board') invalid('Boards stay where the designer put them.');
  layOnTop(table, piece, { x, y });
  const text = `moved ${piece.name}`;
  const last = table.log.at(-1);
  if (last?.text !== text || last.seat !== player.seat) record(table, player, text);
}

export function rollDice(table: TableState, user: User, { dice: ids }: Checked<'dice_roll'>) {
  const player = seated(table, user);
  const dice = ids
    ? [...new Set(ids)].map((id) => pieceOf(table, id))
    : Object.values(table.pieces).filter(({ kind }) => kind === 'die');
  if (dice.length === 0) invalid('This game has no dice.');
  const rolled = dice.map((die) => {
    const value = randomInt(die.sides ?? invalid(`${die.name} is not a die.`)) + 1;
    table.pieces[die.id] = { ...die, value, rolls: (die.rolls ?? 0) + 1 };
    return { id: die.id, value };
  });
  const faces = rolled.map(({ value }) => String(value));
  record(table, player, `rolled ${some(faces, 20)}`);
  return { rolled };
}

const seated = (table: TableState, user: User) => playerOf(table, user) ?? forbidden(noSeat);

const pieceOf = (table: TableState, id: string) =>
  byId(table.pieces, id) ?? invalid(`No piece "${id}" lies on the table. Read the table to see their ids.`);

function deckOf(table: TableState, id: string) {
  const piece = pieceOf(table, id);
  return { piece, cards: byId(table.decks, id) ?? invalid(`${piece.name} is not a deck.`) };
}

/** Each seat has a pile to the right of a deck, or below everything where the game has pieces there. */
function pileFor(table: TableState, deck: Piece, seat: number): Point {
  const step = sizeOf(deck).width + gap;
  const piles = boundsOf(seatNumbers(table).map((each) => ({ ...deck, x: deck.x + each * step })));
  const fixtures = Object.values(table.pieces).filter(isPlaced);
  const taken = fixtures.some((piece) => overlap(piles, boxOf(piece)));
  return taken
    ? { x: deck.x + (seat - 1) * step, y: boundsOf(fixtures).bottom + gap }
    : { x: deck.x + seat * step, y: deck.y };
}

function layOnTop(table: TableState, piece: Entity, place: Point) {
  const order = Math.max(...Object.values(table.pieces).map((other) => other.order)) + 1;
  table.pieces[piece.id] = { ...piece, ...place, order };
}

function record(table: TableState, { seat, name }: Player, text: string) {
  const id = (table.log.at(-1)?.id ?? 0) + 1;
  table.log = [...table.log, { id, seat, player: name, text }].slice(-limits.log);
}
