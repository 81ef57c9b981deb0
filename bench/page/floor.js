import { tools } from './tools.js';

const byName = new Map(tools.map((tool) => [tool.name, tool]));
const socket = new WebSocket(`ws://127.0.0.1:${new URLSearchParams(location.search).get('port')}`);

socket.onopen = () => {
  window.connected = true;
};
socket.onmessage = async ({ data }) => {
  const { id, params } = JSON.parse(data);
  const value = await byName.get(params.name).run(params.arguments);
  if (value instanceof Blob) {
    const frame = new Uint8Array(4 + value.size);
    new DataView(frame.buffer).setUint32(0, id);
    frame.set(new Uint8Array(await value.arrayBuffer()), 4);
    socket.send(frame);
    return;
  }
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  socket.send(`${JSON.stringify({ jsonrpc: '2.0', id, result: { content: [{ type: 'text', text }] } })}\n`);
};
