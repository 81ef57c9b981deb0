// Every way in which the server says no.

const statuses = {
  'invalid-input': 400,
  'signed-out': 401,
  'key-invalid': 401,
  'wrong-origin': 403,
  'access-off': 403,
  forbidden: 403,
  'not-found': 404,
  'session-ended': 404,
  'too-many-keys': 409,
  'too-large': 413,
  'file-failed': 422,
  'rate-limited': 429,
  unavailable: 503,
} as const;

export class Refusal extends Error {
  readonly code: keyof typeof statuses;
  readonly detail: string | undefined;

  constructor(code: keyof typeof statuses, detail?: string) {
    super(detail ?? code);
    this.code = code;
    this.detail = detail;
  }

  get status() {
    return statuses[this.code];
  }

  /** Fits `apiError`. */
  get body() {
    return { error: this.code, detail: this.detail };
  }
}
