import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createEntities } from '../../examples/tabletop/server/editor/edits.ts';
import { emptyGame } from '../../examples/tabletop/server/editor/projects.ts';
import { sampleGame } from '../../examples/tabletop/server/lobby/sample.ts';
import { readSettings } from '../../examples/tabletop/server/settings.ts';
import * as moves from '../../examples/tabletop/server/table/moves.ts';
import { copyOf, playerOf, setUp, shuffle, viewOf } from '../../examples/tabletop/server/table/state.ts';
import { kinds } from '../../examples/tabletop/shared/game.ts';
import { boundsOf, overlap } from '../../examples/tabletop/shared/geometry.ts';
import { applyPatch, diff } from '../../examples/tabletop/shared/merge-patch.ts';
import { Refusal } from '../../examples/tabletop/shared/refusal.ts';

const seeded = { seed: 20270102, numRuns: 100 };

test('a patch turns any view into any other', () => {
  const key = fc.constantFrom('a', 'b', 'constructor', 'toString');
  const { view } = fc.letrec((tie) => ({
    view: fc.dictionary(key, tie('value'), { noNullPrototype: true }),
    value: fc.oneof({ maxDepth: 3 }, fc.nat(2), fc.boolean(), fc.array(fc.nat(2)), tie('view')),
  }));
  const property = fc.property(view, view, (before, after) => {
    expect(applyPatch(before, diff(before, after) ?? {})).toEqual(after);
  });
  fc.assert(property, { ...seeded, numRuns: 1000 });
});

test('entities without a place never land on another', () => {
  const drafts = fc.array(fc.record({ kind: fc.constantFrom(...kinds) }), { minLength: 1 });
  const property = fc.property(fc.array(drafts, { maxLength: 4 }), (batches) => {
    const game = batches.reduce((before, batch) => createEntities(before, batch, []).game, emptyGame);
    const boxes = Object.values(game.entities).map((entity) => boundsOf([entity]));
    const covered = boxes.filter((a) => boxes.some((b) => a !== b && overlap(a, b)));
    expect(covered).toEqual([]);
  });
  fc.assert(property, seeded);
});

test('whatever players do, each card is in one place, and hidden ones are in no view but their holder’s', () => {
  const users = ['one', 'two', 'three'].map((id) => ({ id, name: id }));
  const cards = Object.values(sampleGame.entities).flatMap(({ id, kind }) => (kind === 'card' ? id : []));
  const move = fc.constantFrom<(table: any, user: any, n: number) => unknown>(
    (table, user) => moves.takeSeat(table, user, {}),
    (table, user) => moves.leaveSeat(table, user),
    (table, user) => moves.rollDice(table, user, {}),
    (table, user, n) => moves.drawCards(table, user, { deck: 'night', count: (n % 9) + 1 }),
    (table, user, n) => moves.shuffleDeck(table, user, { deck: 'night', gather: n % 2 === 0 }),
    (table, user, n) => moves.playCard(table, user, { card: playerOf(table, user)?.hand[0]?.id ?? cards[n] }),
    (table, user, n) => moves.movePiece(table, user, { piece: cards[n], x: n, y: n }),
  );
  const steps = fc.array(fc.tuple(move, fc.constantFrom(...users), fc.nat(23)), { size: 'medium' });

  const property = fc.property(steps, (sequence) => {
    let table = setUp(sampleGame, 'one');
    for (const [make, user, n] of sequence) {
      const [before, text] = [table, JSON.stringify(table)];
      try {
        table = copyOf(before);
        make(table, user, n);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        table = before;
      }
      expect(JSON.stringify(before)).toBe(text);
      const open = cards.filter((id) => table.pieces[id]);
      const hidden = [...table.decks.night, ...table.players.flatMap(({ hand }) => hand)].map(({ id }) => id);
      expect([...open, ...hidden].sort()).toEqual(cards.toSorted());
      const seen = JSON.stringify(viewOf(table, user, []));
      const held = playerOf(table, user)?.hand.map(({ id }) => id) ?? [];
      expect(hidden.filter((id) => seen.includes(id))).toEqual(held);
    }
  });
  fc.assert(property, seeded);
});

test('a played card covers none of the game’s own pieces', () => {
  const drafts: any[] = [
    { kind: 'deck', id: 'deck' },
    { kind: 'die' },
    { kind: 'card', id: 'ace', deck: 'deck' },
  ];
  const table = setUp(createEntities(emptyGame, drafts, []).game, 'one');
  const user = { id: 'one', name: 'one' };
  moves.takeSeat(table, user, {});
  moves.drawCards(table, user, { deck: 'deck', count: 1 });
  moves.playCard(table, user, { card: 'ace' });
  const { ace, ...others } = table.pieces;
  expect(overlap(boundsOf([ace]), boundsOf(Object.values(others)))).toBe(false);
});

test('shuffles reach every order, and dice every face', () => {
  const table = setUp(sampleGame, 'one');
  const user = { id: 'one', name: 'one' };
  moves.takeSeat(table, user, {});
  const [orders, faces] = [new Set(), new Set()];
  for (let round = 0; round < 500; round++) {
    const cards: any[] = ['a', 'b', 'c'];
    shuffle(cards);
    orders.add(cards.join());
    faces.add(moves.rollDice(table, user, {}).rolled[0].value);
  }
  expect(orders.size).toBe(6);
  expect(faces).toEqual(new Set([1, 2, 3, 4, 5, 6]));
});

test('PORT picks the port, and a bad one is named', () => {
  expect([readSettings({}).port, readSettings({ PORT: '8080 ' }).port]).toEqual([3000, 8080]);
  expect(() => readSettings({ PORT: 'eighty' })).toThrow(/port number\s+→ at PORT/);
});
