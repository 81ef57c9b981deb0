import type { ErrorCode } from './errors.ts';

/** A reason that an agent is given. `detail` says what the table's general wording cannot. */
export class Failure extends Error {
  readonly code: ErrorCode;
  readonly detail: string;

  constructor(code: ErrorCode, detail = '') {
    super(detail || code);
    this.code = code;
    this.detail = detail;
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const asFailure = (error: unknown, otherwise: ErrorCode): Failure =>
  error instanceof Failure ? error : new Failure(otherwise, messageOf(error));
