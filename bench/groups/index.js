import { direct, throughHub } from './calls.js';
import { files } from './files.js';
import { idle } from './idle.js';
import { pairing } from './pairing.js';
import { payloads } from './payloads.js';
import { reload, takeover } from './recovery.js';
import { routes, screenshots } from './routes.js';
import { manyTabs, manyTools } from './scale.js';

/** Each takes a `Stage`, and resolves with rows. */
export const groups = {
  direct: ['Calls', direct],
  hub: ["Calls through another bridge's hub", throughHub],
  takeover: ['A killed hub', takeover],
  reload: ['A reload', reload],
  idle: ['Doing nothing', idle],
  payloads: ['Small and large payloads', payloads],
  tools: ['Many tools', manyTools],
  tabs: ['Many tabs', manyTabs],
  pairing: ['Pairing', pairing],
  routes: ['Other ways to a tool', routes],
  files: ['Files', files],
  screenshots: ['Screenshots', screenshots],
  server: ['The server', async () => (await import('../relay.js')).relayBench()],
  tabletop: ['The tabletop', async () => (await import('../tabletop.js')).tabletopBench()],
};
