// A component for the hooks' tests, rendered both on the server and in the page.
import { createElement, StrictMode } from 'react';
import { z } from 'zod';
import { useTabwire, useTool } from '../../dist/browser/react.js';

function Counter({ agent, count = 0, effect = 'read', offered = true, allowed }) {
  useTool(
    agent,
    offered && {
      name: 'count',
      description: 'Adds to the count.',
      effect,
      input: z.object({ plus: z.number().refine((plus) => plus > count, 'too small') }),
      allowed,
      run: ({ plus }) => count + plus,
    },
  );
  return createElement('output', null, useTabwire(agent).status);
}

export const counter = (props) => createElement(StrictMode, null, createElement(Counter, props));
