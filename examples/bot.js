import { connect } from 'cutcard/client';

const client = await connect(process.argv[2] ?? 'http://127.0.0.1:3000', { guest: 'Bot' });
const table = await client.quickJoin('blackjack', 10_000);

for (let round = 0; round < 5; round++) {
  const verdict = await table.play({ amount: 100 }, ({ seat, moves, play }) => {
    const { hands, activeHand } = play.seats.find((other) => other.seat === seat);
    if (moves.includes('decline')) return 'decline';
    return moves.includes('hit') && hands[activeHand].total < 17 ? 'hit' : 'stand';
  });
  console.log(`round ${verdict.round}: ${verdict.status}, paid ${verdict.bet?.payout}`);
}
await table.leave();
client.close();
