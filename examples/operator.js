// An operator's side of one player's visit: sign a token, deposit, play, withdraw.
//
//   openssl genpkey -algorithm ed25519 -out operator.key
//   openssl pkey -in operator.key -pubout -out operator.pub
//   CUTCARD_JWT_PUBLIC_KEY_FILE=operator.pub CUTCARD_JWT_ISSUER=https://casino.example \
//     CUTCARD_JWT_AUDIENCE=cutcard npx cutcard serve
//   CUTCARD_ADMIN_TOKEN=$(cat data/admin-token) node examples/operator.js http://127.0.0.1:3000 operator.key
import { createPrivateKey, randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { connect } from 'cutcard/client';
import { SignJWT } from 'jose';

const [url, keyFile] = process.argv.slice(2);
const subject = 'customer-1042';

// Store the idempotency key with your own record of the payment, and send the same one on every retry.
async function pay(route, amount, idempotencyKey) {
  const response = await fetch(`${url}/admin/${route}`, {
    method: 'POST',
    headers: {
      authorization: `Bearer ${process.env.CUTCARD_ADMIN_TOKEN}`,
      'content-type': 'application/json',
    },
    body: JSON.stringify({ subject, amount, idempotencyKey }),
  });
  const payment = await response.json();
  if (!response.ok) throw new Error(`${payment.code}: ${payment.message}`);
  console.log(`${payment.kind} of ${payment.amount}, balance ${payment.balance}`);
}

function signToken() {
  return new SignJWT({ nickname: 'Player' })
    .setProtectedHeader({ alg: 'EdDSA' })
    .setSubject(subject)
    .setIssuer('https://casino.example')
    .setAudience('cutcard')
    .setExpirationTime('10m')
    .sign(createPrivateKey(readFileSync(keyFile)));
}

await pay('deposits', 5_000, randomUUID());

// This part is the player's. It would run in their browser, and ask your server for each token.
const client = await connect(url, { token: signToken });
const table = await client.quickJoin('mines', 5_000);
const verdict = await table.play({ amount: 100, options: { mines: 3 } }, ({ moves }) =>
  moves.includes('cashout') ? 'cashout' : 'pick:12',
);
console.log(`round ${verdict.round}: ${verdict.status}, paid ${verdict.bet.payout}`);
await table.leave();
const { balance } = await client.account();
client.close();

await pay('withdrawals', balance, randomUUID());
