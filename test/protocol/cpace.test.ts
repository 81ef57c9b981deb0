import { readFileSync } from 'node:fs';
import { bytesToNumberLE } from '@noble/curves/utils.js';
import { describe, expect, test } from 'vitest';
import { cpace, scalarMultVfy } from '../../src/protocol/cpace.ts';

const path = process.env.CPACE_VECTORS;
const bytes = (hex: string) => Uint8Array.from(Buffer.from(hex, 'hex'));
const scalar = (hex: string) => bytesToNumberLE(bytes(hex));

describe.skipIf(!path)("the draft's vectors, from the file that CPACE_VECTORS names", () => {
  const read = () => JSON.parse(readFileSync(path as string, 'utf8'));

  test('both shares and the key are reproduced', () => {
    const vector = read().G_Coffee25519;
    const inputs: any = Object.fromEntries(
      ['PRS', 'CI', 'sid', 'ADa', 'ADb'].map((name) => [name, bytes(vector[name])]),
    );
    const a = cpace('initiator', inputs, scalar(vector.ya));
    const b = cpace('responder', inputs, scalar(vector.yb));
    expect(cpace('initiator', inputs, 1n).share).toEqual(bytes(vector.g));
    expect([a.share, b.share]).toEqual([bytes(vector.Ya), bytes(vector.Yb)]);
    expect(scalarMultVfy(scalar(vector.ya), b.share)).toEqual(bytes(vector.K));
    expect([a.finish(b.share), b.finish(a.share)]).toEqual([bytes(vector.ISK_IR), bytes(vector.ISK_IR)]);
  });

  test('the valid point is accepted and the invalid ones are refused', () => {
    const { Valid, ...invalid } = read().G_Coffee25519_points;
    expect(scalarMultVfy(scalar(Valid.s), bytes(Valid.X))).toEqual(bytes(Valid['G.scalar_mult_vfy(s,X)']));
    expect(Object.keys(invalid)).toHaveLength(2);
    for (const point of Object.values<string>(invalid))
      expect(() => scalarMultVfy(scalar(Valid.s), bytes(point))).toThrow();
  });
});

test('each run has a fresh share, and only equal passwords agree', () => {
  const start = (role: any, password: number) =>
    cpace(role, { PRS: Uint8Array.of(password), CI: bytes('01'), sid: bytes('02') });
  const [a, again, same, other] = [
    start('initiator', 1),
    start('initiator', 1),
    start('responder', 1),
    start('responder', 2),
  ];
  expect(a.share).not.toEqual(again.share);
  expect(a.finish(same.share)).toEqual(same.finish(a.share));
  expect(a.finish(other.share)).not.toEqual(other.finish(a.share));
});
