// Shows the tab's tools to in-browser agents on `document.modelContext`. Their calls pass the same gate.
import { systemClock } from '../../protocol/clock.ts';
import { errorResult } from '../../protocol/errors.ts';
import { asFailure, Failure, messageOf } from '../../protocol/failure.ts';
import type { ToolDescriptor } from '../../protocol/messages.ts';
import type { JsonSchema } from '../../protocol/tools.ts';
import type { Gate } from '../gate/gate.ts';
import { localResult } from '../local-result.ts';
import type { Registry } from '../registry.ts';
import { exportedNames, modelContext } from './model-context.ts';

function inputSchemaOf({ input, effect }: ToolDescriptor): JsonSchema {
  if (effect !== 'destructive') return input;
  const confirm = { type: 'boolean', description: 'Must be true to run' };
  return { ...input, properties: { ...Object(input.properties), confirm } };
}

/** The browser hides an exception's message from the agent, so errors are returned. */
async function call(gate: Gate, tool: string, input: unknown, signal: AbortSignal | undefined) {
  const { confirm, ...args } = Object(input);
  const actions: (() => unknown)[] = [];
  const { value, abort, spoil } = gate.pass({
    tool,
    args,
    confirm: confirm === true,
    caller: 'in-browser',
    progress() {},
    afterReply: (action) => void actions.push(action),
    fetchFile: () => Promise.reject(new Failure('invalid-input', 'In-browser agents cannot pass files.')),
  });
  const cancel = () => abort(new Failure('cancelled'));
  if (signal?.aborted) cancel();
  signal?.addEventListener('abort', cancel);
  try {
    const result = await localResult(await value).catch((error) => {
      spoil(asFailure(error, 'tool-failed'));
      throw error;
    });
    for (const action of actions) systemClock.after(0, action);
    return result;
  } catch (error) {
    return errorResult(asFailure(error, 'tool-failed'));
  } finally {
    signal?.removeEventListener('abort', cancel);
  }
}

/** Keeps the registry's tools exported until `until` aborts. */
export function exportTools(registry: Registry, gate: Gate, until: AbortSignal): void {
  const context = modelContext();
  if (!context || until.aborted) return;
  const registrations = new Map<string, AbortController>();

  function withdraw(name: string): void {
    registrations.get(name)?.abort();
    if (registrations.delete(name)) exportedNames.delete(name);
  }

  function update(name: string): void {
    withdraw(name);
    const registered = registry.tools.get(name);
    if (!registered || registered.adopted) return;
    const { title, description, effect, files = {} } = registered.descriptor;
    // Files come by way of a bridge.
    if (Object.values(files).some(({ optional }) => !optional)) return;

    const registration = new AbortController();
    registrations.set(name, registration);
    exportedNames.add(name);
    context
      ?.registerTool(
        {
          name,
          title,
          description,
          inputSchema: inputSchemaOf(registered.descriptor),
          annotations: {
            readOnlyHint: effect === 'read',
            consequentialHint: effect === 'destructive' || effect === 'needs-click',
          },
          execute: (input, options) => call(gate, name, input, options?.signal),
        },
        { signal: registration.signal },
      )
      .catch((error) => {
        if (registration.signal.aborted) return;
        withdraw(name);
        console.warn(`Tabwire could not show the tool "${name}" to in-browser agents. ${messageOf(error)}`);
      });
  }

  const unsubscribe = registry.subscribe(update);
  for (const name of registry.tools.keys()) update(name);
  until.addEventListener('abort', () => {
    unsubscribe();
    for (const name of registrations.keys()) withdraw(name);
  });
}
