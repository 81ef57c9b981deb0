import { useTool } from 'tabwire/react';
import * as specs from '../../shared/tools/lobby.ts';
import type { Summary } from '../../shared/views.ts';
import { agent } from '../agent.ts';
import { createProject, createTable, type LobbyRoom } from './actions.ts';

const withoutCover = ({ cover: _, ...rest }: Summary) => rest;

export function useLobbyTools(room: LobbyRoom) {
  useTool(agent, {
    ...specs.lobbyRead,
    run() {
      const { projects, games, tables } = room.view;
      return { projects: projects.map(withoutCover), games: games.map(withoutCover), tables };
    },
  });
  useTool(agent, { ...specs.projectCreate, run: (input) => createProject(room, input) });
  useTool(agent, { ...specs.tableCreate, run: (input) => createTable(room, input) });
}
