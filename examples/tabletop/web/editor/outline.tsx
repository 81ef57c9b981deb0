import { useState } from 'react';
import type { Entity } from '../../shared/game.ts';
import { count } from '../../shared/words.ts';
import { More } from '../ui/more.tsx';
import { kindLooks } from './kinds.ts';

export const named = (entities: Entity[], search: string) =>
  entities.filter(({ name }) => name.toLowerCase().includes(search.trim().toLowerCase()));

export function Outline({ entities, onSelect }: { entities: Entity[]; onSelect(id: string): void }) {
  const [search, setSearch] = useState('');
  return (
    <div className="outline">
      <input
        type="search"
        aria-label="Search by name"
        placeholder={`Search ${count(entities.length, 'piece')}`}
        onChange={({ target }) => setSearch(target.value)}
      />
      <More key={search} items={named(entities, search)}>
        {({ id, kind, name }) => {
          const { icon: Icon, label } = kindLooks[kind];
          return (
            <button key={id} type="button" className="button" data-look="quiet" onClick={() => onSelect(id)}>
              <Icon size={16} aria-hidden />
              <span>{name}</span>
              <small>{label}</small>
            </button>
          );
        }}
      </More>
    </div>
  );
}
