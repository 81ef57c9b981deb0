// Turns a typed code or a grant into the keys of one pipe.
//
//   tab                                        bridge
//   hello {nonce, grant id or none}     →
//                                       ←      challenge {nonce, CPace share if by code}
//   proof {CPace share if by code}      →      spends a try, then verifies
//                                       ←      proof
import { bytesToHex, hexToBytes } from '@noble/hashes/utils.js';
import { type Bytes, decode, encode, randomId } from './bytes.ts';
import { limits } from './limits.ts';
import {
  type Grant,
  type HandshakeMessage,
  handshakeMessage,
  parse,
  protocolVersion,
  type Refusal,
  type Tagged,
} from './messages.ts';
import type { Pipe } from './pipe.ts';
import type { Cipher, Suite } from './suite.ts';

export type Credential = { code: string } | { grant: Grant };

/** What both ends must agree on. Whoever alters one of these on the way gets a failed proof. */
export interface Terms {
  origin: string;
  session: string;
  /** The name that the dialog showed. */
  agent: string;
  /** With accounts, the secret that the server gave to both ends. */
  pass: string | undefined;
}

export interface Keys {
  sending: Cipher;
  receiving: Cipher;
}

/** One attempt to get in, as the bridge accounts for it. */
export interface Ticket {
  credential: Credential;
  /** Called before the proof is looked at. False if there is no try left. */
  spend(): boolean;
  /** Called after a good proof. False if the credential was used or withdrawn meanwhile. */
  redeem(): boolean;
}

export interface Doorkeeper<Entry extends Ticket> {
  ticket(grantId: string | undefined): Entry | Refusal;
  denied(): void;
  /** A tab that speaks another version of the protocol has knocked. */
  outdated(tabVersion: number): void;
}

export class Refused extends Error {
  readonly reason: Refusal;

  constructor(reason: Refusal) {
    super(reason);
    this.reason = reason;
  }
}

export function say(pipe: Pipe, message: HandshakeMessage): void {
  pipe.send([encode(JSON.stringify(message))]);
}

async function hear<Type extends HandshakeMessage['t']>(pipe: Pipe, ...expected: Type[]) {
  const frame = await pipe.read();
  const message = frame.length <= limits.controlBytes ? parse(handshakeMessage, decode(frame)) : undefined;
  if (message?.t === 'refused') throw new Refused(message.reason);
  if (!expected.some((type) => type === message?.t))
    throw new Error(`Expected ${expected} in the handshake.`);
  return message as Tagged<HandshakeMessage, Type>;
}

/** One end's half of the key agreement, from the point where both nonces are known. */
async function agree(
  role: 'initiator' | 'responder',
  suite: Suite,
  credential: Credential,
  terms: Terms,
  nonces: string,
) {
  const way = 'code' in credential ? 'code' : credential.grant.id;
  const transcript = encode(
    JSON.stringify(['tabwire', protocolVersion, terms.origin, terms.session, terms.agent, way, nonces]),
  );
  const exchange =
    'code' in credential
      ? (await suite.pake())(role, { PRS: encode(credential.code), CI: transcript, sid: hexToBytes(nonces) })
      : { share: undefined, finish: () => hexToBytes(credential.grant.secret) };

  return {
    share: exchange.share && bytesToHex(exchange.share),
    async finish(theirShare = '') {
      const secret = exchange.finish(hexToBytes(theirShare)) as Bytes;
      const output = await suite.hkdf(secret, hexToBytes(terms.pass ?? '') as Bytes, transcript, 128);
      const part = (index: number) => output.subarray(32 * index, 32 * (index + 1));
      const [toBridge, toTab] = await Promise.all([suite.cipher(part(2)), suite.cipher(part(3))]);
      // Fresh nonces make each proof good for one comparison, so its timing tells nothing of use.
      return { tabProof: bytesToHex(part(0)), bridgeProof: bytesToHex(part(1)), toBridge, toTab };
    },
  };
}

/** The tab's side. Throws `Refused` when the bridge says no, or cannot prove that it holds the key too. */
export async function knock(pipe: Pipe, suite: Suite, credential: Credential, terms: Terms): Promise<Keys> {
  const nonce = randomId();
  const grant = 'grant' in credential ? credential.grant.id : undefined;
  say(pipe, { t: 'hello', version: protocolVersion, nonce, grant });

  const challenge = await hear(pipe, 'challenge');
  const half = await agree('responder', suite, credential, terms, nonce + challenge.nonce);
  const keys = await half.finish(challenge.share);
  say(pipe, { t: 'proof', proof: keys.tabProof, share: half.share });

  const { proof } = await hear(pipe, 'proof');
  if (proof !== keys.bridgeProof) throw new Refused(grant ? 'unknown-grant' : 'wrong-code');
  return { sending: keys.toBridge, receiving: keys.toTab };
}

/** The bridge's side. Throws unless the tab is let in, after telling it why where there is a reason. */
export async function admit<Entry extends Ticket>(
  pipe: Pipe,
  suite: Suite,
  doorkeeper: Doorkeeper<Entry>,
  terms: Terms,
): Promise<{ keys: Keys; ticket: Entry }> {
  const refusal = (reason: Refusal) => {
    say(pipe, { t: 'refused', reason });
    return new Refused(reason);
  };

  const hello = await hear(pipe, 'hello', 'deny');
  if (hello.t === 'deny') {
    doorkeeper.denied();
    throw new Error('The person chose Deny.');
  }
  if (hello.version !== protocolVersion) {
    doorkeeper.outdated(hello.version);
    throw refusal('version');
  }
  const ticket = doorkeeper.ticket(hello.grant);
  if (typeof ticket === 'string') throw refusal(ticket);

  const nonce = randomId();
  const half = await agree('initiator', suite, ticket.credential, terms, hello.nonce + nonce);
  say(pipe, { t: 'challenge', nonce, share: half.share });

  const { proof, share } = await hear(pipe, 'proof');
  const lapsed = hello.grant ? 'unknown-grant' : 'code-expired';
  if (!ticket.spend()) throw refusal(lapsed);
  const keys = await half.finish(share);
  if (proof !== keys.tabProof) throw refusal(hello.grant ? 'unknown-grant' : 'wrong-code');
  if (!ticket.redeem()) throw refusal(lapsed);

  say(pipe, { t: 'proof', proof: keys.bridgeProof });
  return { keys: { sending: keys.toTab, receiving: keys.toBridge }, ticket };
}
