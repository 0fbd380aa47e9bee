// One client that floods and comes back whenever it is cut off, and 100 that stop reading. Forked by run.js.
import { setInterval } from 'node:timers';
import { setTimeout as sleep } from 'node:timers/promises';
import { io } from 'socket.io-client';

const NON_READERS = 100;
const FLOOD_PER_TICK = 100;
const TICK_MS = 10;

const [url, ...tables] = process.argv.slice(2);
const counts = { sent: 0, answered: 0, cuts: 0 };
let isFlooding = false;
let nonReaders = [];

// The header makes each a distant client, with the limits of its own address.
const from = (address, options) =>
  io(url, {
    forceNew: true,
    transports: ['websocket'],
    extraHeaders: { 'x-forwarded-for': address },
    ...options,
  });

const flooder = from('192.0.2.1', { reconnectionDelay: TICK_MS, reconnectionDelayMax: 100 });
flooder
  .on('disconnect', () => counts.cuts++)
  .on('reply', ({ reply }) => (counts.answered += Number(reply.ok)));
setInterval(() => {
  if (!isFlooding || !flooder.connected) return;
  for (let count = 0; count < FLOOD_PER_TICK; count++) flooder.emit('watch', { table: tables[0] });
  counts.sent += FLOOD_PER_TICK;
}, TICK_MS);

async function stopReading(_, index) {
  await sleep(index * TICK_MS);
  const socket = from(`198.51.100.${index}`, { reconnection: false });
  for (const table of tables) await socket.emitWithAck('watch', { table });
  const { ws } = socket.io.engine.transport;
  ws.pause();
  return { socket, ws };
}

process.on('message', async (isOn) => {
  if (isOn) nonReaders = await Promise.all(Array.from({ length: NON_READERS }, stopReading));
  for (const { socket, ws } of isOn ? [] : nonReaders) {
    socket.close();
    ws.terminate();
  }
  isFlooding = isOn;
  process.send(counts);
});
process.on('disconnect', () => process.exit());
