// The least that any bridge could do: pass lines between stdio and one WebSocket. No SDK, no checks, no cipher.
import { createInterface } from 'node:readline';

const [port, origin] = process.argv.slice(2);
const reply = (id, result) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', id, result })}\n`);
let tab;

async function listen() {
  const { WebSocketServer } = await import('ws');
  const verifyClient = (asker) => asker.origin === origin;
  const server = new WebSocketServer({ host: '127.0.0.1', port: Number(port), verifyClient });
  server.on('connection', (socket) => {
    tab = socket;
    socket.on('message', (data, isBinary) => {
      if (!isBinary) return process.stdout.write(data);
      const block = `{"type":"image","mimeType":"image/png","data":"${data.toString('base64', 4)}"}`;
      const line = `{"jsonrpc":"2.0","id":${data.readUint32BE()},"result":{"content":[${block}]}}\n`;
      process.stdout.write(line, 'latin1');
    });
  });
  await new Promise((resolve) => server.on('listening', resolve));
}

createInterface({ input: process.stdin })
  .on('close', () => process.exit())
  .on('line', (line) => {
    if (tab) return tab.send(line);
    const { id, method } = JSON.parse(line);
    if (method === 'listen') listen().then(() => reply(id, {}));
    else if (id !== undefined) reply(id, { tools: [] });
  });
