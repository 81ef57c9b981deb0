import { randomBytes } from 'node:crypto';
import { Kysely, SqliteDialect } from 'kysely';
import Sqlite from 'libsql';
import type { Entity, Game } from '../shared/game.ts';
import type { Summary, Version } from '../shared/views.ts';
import type { Listing, TableState } from './table/state.ts';

/** JSON text, typed by what it holds. */
export type Json<Value> = string & { readonly holds?: Value };
export const toJson = <Value>(value: Value): Json<Value> => JSON.stringify(value);
export const fromJson = <Value>(json: Json<Value>): Value => JSON.parse(json);

/** Unguessable, since the link to a play-test is its invitation. */
export const newId = () => randomBytes(12).toString('hex');

interface Tables {
  projects: { id: string; owner: string; details: Json<Details>; summary: Json<Summary>; updatedAt: number };
  entities: { project: string; id: string; entity: Json<Entity> };
  images: { id: string; project: string; name: string; type: string; base64: string };
  versions: Version & { project: string; key: string | null; game: Json<Game> };
  games: { project: string; author: string; summary: Json<Summary>; game: Json<Game>; publishedAt: number };
  tables: {
    id: string;
    project: string;
    host: string;
    preview: number;
    listing: Json<Listing>;
    state: Json<TableState>;
    updatedAt: number;
  };
}

type Details = Omit<Game, 'entities'>;
export type Database = Kysely<Tables>;

const format = 1;
const ofProject = 'project text not null references projects on delete cascade';
const schema = `
  create table projects (
    id text primary key, owner text not null, details text not null, summary text not null,
    updatedAt integer not null);
  create table entities (${ofProject}, id text not null, entity text not null, primary key (project, id));
  create table images (
    id text primary key, ${ofProject}, name text not null, type text not null, base64 text not null);
  create table versions (
    id text primary key, ${ofProject}, key text, name text not null, entities integer not null,
    savedAt integer not null, game text not null, unique (project, key));
  create table games (
    ${ofProject} primary key, author text not null, summary text not null, publishedAt integer not null,
    game text not null);
  create table tables (
    id text primary key, ${ofProject}, host text not null, preview integer not null,
    listing text not null, updatedAt integer not null, state text not null);
  create index projects_by_owner on projects (owner);
  create index images_by_project on images (project);
  pragma user_version = ${format};`;

export function openDatabase(file: string): Database {
  const sqlite = new Sqlite(file);
  // A command is answered only after its commit, and with these settings a commit is on the disk.
  sqlite.exec('pragma journal_mode = wal; pragma synchronous = full; pragma foreign_keys = on');
  const [found] = sqlite.prepare('pragma user_version').pluck().all();
  if (found === 0) sqlite.transaction(() => sqlite.exec(schema))();
  else if (found !== format)
    throw new Error(`${file} has format ${found}, and this Tabletop reads ${format}.`);
  return new Kysely({ dialect: new SqliteDialect({ database: sqlite }) });
}
