// Hooks that offer a tool while a component is mounted, and follow the pairing's state.
import { useEffect, useInsertionEffect, useMemo, useSyncExternalStore } from 'react';
import {
  describeTool,
  type FileSpecs,
  type InputSchema,
  isStandard,
  type StandardSchema,
} from '../protocol/tools.ts';
import type { NoFiles, Tabwire, TabwireState, Tool } from '../tab/types.ts';

interface Slot {
  tool: Tool;
}

/** A tool whose code is always that of the slot's present tool. */
function following(slot: Slot): Tool {
  const { input } = slot.tool;
  return {
    ...slot.tool,
    // A refinement is a closure too, and does not show in the JSON Schema.
    input:
      input && isStandard(input)
        ? {
            get '~standard'() {
              return (slot.tool.input as StandardSchema)['~standard'];
            },
          }
        : input,
    get allowed() {
      return slot.tool.allowed;
    },
    get describe() {
      return slot.tool.describe;
    },
    get run() {
      return slot.tool.run;
    },
  };
}

/**
 * Offers a tool while the component is mounted, or nothing while `tool` is false or nullish.
 * Calls run the code of the latest committed render, so nothing needs memoising.
 */
export function useTool<Input extends InputSchema, const Files extends FileSpecs = NoFiles>(
  agent: Tabwire,
  tool: Tool<Input, Files> | false | null | undefined,
): void {
  const given = (tool || undefined) as Tool | undefined;
  const { name, title, description, effect, scope, diagnostic, input, files } = given ?? {};
  // Converting a schema is slow, so it waits for one of the fields that describe the tool to change.
  const identity = useMemo(
    () => given && JSON.stringify([describeTool(given), input && isStandard(input)]),
    [name, title, description, effect, scope, diagnostic, input, JSON.stringify(files)],
  );
  // Each descriptor has its own slot, so a call admitted as a read can never run the code of a later write.
  const slot = useMemo(() => given && { tool: given }, [identity]);
  useInsertionEffect(() => {
    if (slot && given) slot.tool = given;
  });
  useEffect(() => slot && agent.tool(following(slot)), [agent, slot]);
}

const unpaired: TabwireState = { status: 'unpaired' };

/** The pairing's state. It is `unpaired` on the server and during hydration. */
export function useTabwire(agent: Tabwire): TabwireState {
  return useSyncExternalStore(
    agent.subscribe,
    () => agent.state,
    () => unpaired,
  );
}
