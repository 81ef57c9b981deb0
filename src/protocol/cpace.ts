// CPace over ristretto255 with SHA-512, in the initiator-responder setting. Names follow
// draft-irtf-cfrg-cpace-21, so that the two can be read side by side.
import { ristretto255, ristretto255_hasher } from '@noble/curves/ed25519.js';
import { bytesToNumberLE } from '@noble/curves/utils.js';
import { sha512 } from '@noble/hashes/sha2.js';
import { concatBytes, randomBytes } from '@noble/hashes/utils.js';
import { encode } from './bytes.ts';

const { Point } = ristretto255;
const DSI = encode('CPaceRistretto255');
const DSI_ISK = encode('CPaceRistretto255_ISK');
const hashBlockBytes = 128;
const empty: Uint8Array = new Uint8Array();

function prependLen(data: Uint8Array): Uint8Array {
  const leb128: number[] = [];
  let rest = data.length;
  for (; rest >= 128; rest >>= 7) leb128.push((rest & 127) | 128);
  return concatBytes(Uint8Array.of(...leb128, rest), data);
}

const lvCat = (...fields: Uint8Array[]) => concatBytes(...fields.map(prependLen));

function calculateGenerator(PRS: Uint8Array, CI: Uint8Array, sid: Uint8Array) {
  const zpad = new Uint8Array(Math.max(0, hashBlockBytes - 1 - lvCat(DSI, PRS).length));
  const hash = sha512(lvCat(DSI, PRS, zpad, CI, sid));
  const generator = ristretto255_hasher.deriveToCurve?.(hash);
  if (!generator) throw new Error('This build of @noble/curves lacks deriveToCurve.');
  return generator;
}

/** 252 random bits, which is the draft's way to a scalar below the group's order. */
const sampleScalar = () => BigInt.asUintN(252, bytesToNumberLE(randomBytes(32)));

/** Throws on a share that is no point of the group, or that would make the key predictable. */
export function scalarMultVfy(y: bigint, share: Uint8Array): Uint8Array {
  const K = Point.fromBytes(share).multiply(y);
  if (K.is0()) throw new Error('The share is the neutral element.');
  return K.toBytes();
}

export function cpace(
  role: 'initiator' | 'responder',
  inputs: { PRS: Uint8Array; CI: Uint8Array; sid: Uint8Array; ADa?: Uint8Array; ADb?: Uint8Array },
  y = sampleScalar(),
) {
  const { PRS, CI, sid, ADa = empty, ADb = empty } = inputs;
  const share: Uint8Array = calculateGenerator(PRS, CI, sid).multiply(y).toBytes();
  return {
    share,
    /** The intermediate session key, ISK. */
    finish(theirs: Uint8Array): Uint8Array {
      const [Ya, Yb] = role === 'initiator' ? [share, theirs] : [theirs, share];
      return sha512(lvCat(DSI_ISK, sid, scalarMultVfy(y, theirs), Ya, ADa, Yb, ADb));
    },
  };
}
