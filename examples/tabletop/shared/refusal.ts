import { ToolError } from 'tabwire/tab';

export type RefusalCode = 'invalid-input' | 'forbidden';

/**
 * A command that was not carried out, and changed nothing. A person reads the message in a toast, and
 * an agent gets it under the same code, because this is a ToolError.
 */
export class Refusal extends ToolError {
  declare readonly code: RefusalCode;

  constructor(code: RefusalCode, message: string) {
    super(message, { code });
  }
}

export function invalid(message: string): never {
  throw new Refusal('invalid-input', message);
}

export function forbidden(message: string): never {
  throw new Refusal('forbidden', message);
}

// The tab's gate and the server refuse these in the same words.
export const noLease =
  'Another tab holds the edit lease for this project. Work in that tab, close it, or choose "Edit here" in this one.';
export const noSeat = 'Spectators cannot play. Take a free seat first.';
/** The same for a card in another hand, in a deck or nowhere, so that asking reveals nothing. */
export const notInHand = 'That card is not in your hand.';
