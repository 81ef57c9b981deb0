import { Copy, ImagePlus, Trash2 } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import type { Input } from '../../shared/commands.ts';
import { type Entity, type Field, fieldsOf, patterns } from '../../shared/game.ts';
import { limits } from '../../shared/limits.ts';
import type { EditorView } from '../../shared/views.ts';
import { Button } from '../ui/button.tsx';
import { attempt } from '../ui/toast.tsx';
import { type EditorRoom, importImage } from './actions.ts';
import { ChoiceField, ColorField, TextField } from './fields.tsx';
import { kindLooks } from './kinds.ts';

interface Props {
  room: EditorRoom;
  view: EditorView;
  entities: Entity[];
  entity: Entity;
}

type Change = Omit<Input<'entities_update'>['changes'][number], 'id'>;

const toDraft = ({ order: _, ...draft }: Entity) => draft;

export function Inspector({ room, view, entities, entity }: Props) {
  const { id, kind } = entity;
  const update = (change: Change) => room.call('entities_update', { changes: [{ id, ...change }] });
  const save = (change: Change) => attempt(update(change));
  const number = (field: Field, label: string) => (
    <TextField
      label={label}
      type="number"
      value={entity[field]}
      save={(text) => save({ [field]: Number(text) })}
    />
  );

  function pickImage(input: HTMLInputElement) {
    const [file] = input.files ?? [];
    if (file) attempt(importImage(room, file).then(update));
    input.value = '';
  }

  function duplicate() {
    const { id: _, x, y, ...copy } = toDraft(entity);
    attempt(room.call('entities_create', { entities: [{ ...copy, x: x + 24, y: y + 24 }] }));
  }

  function remove() {
    const drafts = entities.filter((other) => other.id === id || other.deck === id).map(toDraft);
    attempt(room.call('entities_delete', { ids: [id] }), {
      text: `Deleted ${entity.name}.`,
      undo: () => room.call('entities_create', { entities: drafts }),
    });
  }

  const controls: Record<Field, ReactNode> = {
    name: (
      <TextField label="Name" value={entity.name} maxLength={limits.name} save={(name) => save({ name })} />
    ),
    x: !entity.deck && number('x', 'X'),
    y: !entity.deck && number('y', 'Y'),
    sides: number('sides', 'Sides'),
    columns: number('columns', 'Columns'),
    rows: number('rows', 'Rows'),
    color: <ColorField value={entity.color} save={(color) => save({ color })} />,
    symbol: (
      <TextField
        label="Symbol"
        placeholder="An emoji or a value"
        value={entity.symbol}
        save={(symbol) => save({ symbol })}
      />
    ),
    text: <TextField label="Text" lines={3} value={entity.text} save={(text) => save({ text })} />,
    pattern: (
      <ChoiceField
        label="Pattern"
        value={entity.pattern}
        options={patterns.map((pattern) => ({ id: pattern, name: pattern }))}
        save={(chosen) => save({ pattern: patterns.find((pattern) => pattern === chosen) })}
      />
    ),
    deck: (
      <ChoiceField
        label="Deck"
        none="None: face up on the table"
        value={entity.deck}
        options={entities.filter((other) => other.kind === 'deck')}
        save={(deck) => save({ deck: deck || null })}
      />
    ),
    image: (
      <div className="beside">
        <ChoiceField
          label="Image"
          none="None"
          value={entity.image}
          options={view.images}
          save={(image) => save({ image: image || null })}
        />
        <label className="button">
          <ImagePlus size={17} aria-hidden /> Import
          <input
            type="file"
            accept="image/*"
            className="unseen"
            onChange={({ target }) => pickImage(target)}
          />
        </label>
      </div>
    ),
  };

  return (
    <fieldset className="inspector" disabled={!view.lease}>
      <header>
        <h2>{kindLooks[kind].label}</h2>
        <Button label="Duplicate" icon={Copy} look="quiet" compact="always" onClick={duplicate} />
        <Button label="Delete" icon={Trash2} look="quiet" compact="always" onClick={remove} />
      </header>
      {fieldsOf[kind].map((field) => (
        <Fragment key={field}>{controls[field]}</Fragment>
      ))}
    </fieldset>
  );
}
