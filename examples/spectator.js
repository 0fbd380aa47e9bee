// Follows a table with nothing but socket.io-client: node examples/spectator.js [URL] [TABLE]
import { io } from 'socket.io-client';

const [url = 'http://127.0.0.1:3000', table = 'blackjack'] = process.argv.slice(2);
const socket = io(url);
let since;

// After a reconnection, naming the last version gets exactly what was missed.
socket.on('connect', function watch() {
  socket.emit('watch', { table, since }, (reply) => {
    if (reply.ok) return;
    console.error(reply.message);
    if (reply.code === 'service.unavailable') setTimeout(watch, 1000);
    else socket.close();
  });
});

socket.on('snapshot', ({ version, view }) => {
  since = version;
  console.log(`${view.id}: round ${view.round?.number}, ${view.seats.length} seated`);
});

socket.on('events', ({ version, events }) => {
  since = version;
  for (const event of events) {
    if (event.type === 'bet') console.log(`seat ${event.seat} bets ${event.amount / 100}`);
    for (const step of event.play ?? []) console.log(`  ${JSON.stringify(step)}`);
    if (event.type === 'settled') console.log(`paid ${event.payouts.map((paid) => paid / 100).join(', ')}`);
  }
});
