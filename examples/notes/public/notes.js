// The notes, kept in this browser. Nothing here knows about agents.

const key = 'notes.v1';
const changes = new EventTarget();

export const list = () => JSON.parse(localStorage.getItem(key) ?? '[]');

function save(notes) {
  localStorage.setItem(key, JSON.stringify(notes));
  changes.dispatchEvent(new Event('change'));
}

export function get(id) {
  const note = list().find((each) => each.id === id);
  if (!note) throw new Error(`No note has the id ${id}. List the notes to see what is there now.`);
  return note;
}

export function add(text) {
  if (!text.trim()) throw new Error('A note needs some text.');
  const note = { id: crypto.randomUUID().slice(0, 8), text: text.trim(), done: false };
  save([...list(), note]);
  return note;
}

export function mark(id, done) {
  const note = { ...get(id), done };
  save(list().map((each) => (each.id === id ? note : each)));
  return note;
}

export function remove(id) {
  const note = get(id);
  save(list().filter((each) => each.id !== id));
  return note;
}

/** Calls `listener` after each change, in this tab or another. */
export function watch(listener) {
  changes.addEventListener('change', listener);
  addEventListener('storage', (event) => event.key === key && listener());
}
