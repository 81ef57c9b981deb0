import { useTool } from 'tabwire/react';
import { invalid } from '../shared/refusal.ts';
import { pageOpen } from '../shared/tools/lobby.ts';
import { agent } from './agent.ts';
import { navigate } from './router.ts';

export function usePageOpenTool() {
  useTool(agent, {
    ...pageOpen,
    async run({ page, id }) {
      if (page === 'lobby') await navigate('/play');
      else await navigate(`/${page}/${encodeURIComponent(id || invalid('Give the id from lobby_read.'))}`);
      return `This tab now shows the ${page}, and offers its tools.`;
    },
  });
}
