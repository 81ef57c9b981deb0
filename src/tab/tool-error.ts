/** Throw this from `run` to tell the agent, in your own words, what went wrong and what to do. */
export class ToolError extends Error {
  override readonly name = 'ToolError';
  readonly code: 'tool-failed' | 'invalid-input' | 'forbidden';

  constructor(message: string, options?: ErrorOptions & { code?: ToolError['code'] }) {
    super(message, options);
    this.code = options?.code ?? 'tool-failed';
  }
}
