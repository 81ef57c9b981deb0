// What agents may do, as data. The page binds these to its code, and serve.js makes the manifest from them.
import { defineTool } from 'tabwire/tab';

export const app = 'Notes';
/** The ready-made tools to add. */
export const extras = { screenshot: true };
/** These are the defaults. They are named because the Content-Security-Policy lists them too. */
export const ports = [47621, 47622, 47623, 47624, 47625];

const id = { type: 'string', description: 'From note_list.' };
const text = { type: 'string', minLength: 1, maxLength: 500 };
const object = (properties, required) => ({
  type: 'object',
  properties,
  required,
  additionalProperties: false,
});

export const tools = {
  list: defineTool({
    name: 'note_list',
    description: 'List the notes, each with its id, its text and whether it is done.',
    input: object({}, []),
    effect: 'read',
  }),
  add: defineTool({
    name: 'note_add',
    description: 'Add a note to the end of the list.',
    input: object({ text }, ['text']),
    effect: 'write',
  }),
  mark: defineTool({
    name: 'note_mark',
    description: 'Mark a note as done, or as not done.',
    input: object({ id, done: { type: 'boolean' } }, ['id', 'done']),
    effect: 'write',
  }),
  remove: defineTool({
    name: 'note_delete',
    description: 'Delete a note for good.',
    input: object({ id }, ['id']),
    effect: 'destructive',
  }),
};
