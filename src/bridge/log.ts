/** Stdout belongs to JSON-RPC. Never pass a key, a code or the contents of a call. */
export function log(line: string): void {
  process.stderr.write(`tabwire: ${line}\n`);
}
