// Draws the notes and wires the controls. Nothing here knows about agents.
import * as notes from './notes.js';

const find = (selector) => document.querySelector(selector);
const field = find('#text');
const rows = new Map();

function createRow({ id, text }) {
  const row = find('#row').content.firstElementChild.cloneNode(true);
  const remove = row.querySelector('button');
  row.querySelector('span').textContent = text;
  row.querySelector('input').addEventListener('change', ({ target }) => notes.mark(id, target.checked));
  remove.ariaLabel = `Delete ${text}`;
  remove.addEventListener('click', () => {
    notes.remove(id);
    field.focus();
  });
  return find('#notes').appendChild(row);
}

/** Rows are kept and not redrawn, so that a change by someone else does not move the focus. */
function draw() {
  const all = notes.list();
  for (const [id, row] of rows) {
    if (all.some((note) => note.id === id)) continue;
    row.remove();
    rows.delete(id);
  }
  for (const note of all) {
    if (!rows.has(note.id)) rows.set(note.id, createRow(note));
    rows.get(note.id).querySelector('input').checked = note.done;
  }
  find('#empty').hidden = all.length > 0;
  find('#count').textContent = all.length
    ? `${all.filter((note) => note.done).length} of ${all.length} done`
    : '';
}

find('form').addEventListener('submit', (event) => {
  event.preventDefault();
  notes.add(field.value);
  field.value = '';
});

notes.watch(draw);
draw();
