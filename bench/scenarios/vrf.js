import { randomBytes } from 'node:crypto';
import published from '@roamin/ecvrf';
import { loadFastestVrf } from '../../dist/libs/dealer/src/vrf-fastest.js';
import { vrfSecretKey } from '../../dist/libs/dealer/src/vrf.js';

const REQUESTS = 64;

const hex = (bytes) => Buffer.from(bytes).toString('hex');

/** CPU microseconds for each call. The first third of the time warms it up. */
function costUs(measureMs, call) {
  const timed = (durationMs) => {
    const [endMs, before] = [performance.now() + durationMs, process.cpuUsage()];
    let calls = 0;
    while (performance.now() < endMs) if (!call(calls++ % REQUESTS)) throw new Error('A proof was refused');
    const { user, system } = process.cpuUsage(before);
    return (user + system) / calls;
  };
  timed(measureMs / 3);
  return timed((2 * measureMs) / 3);
}

/** The same key, requests and proofs through Cutcard's VRF and through the published verifier's library. */
export async function run(_stage, { contender, measureMs }) {
  const vrf = await loadFastestVrf();
  const secretKey = vrfSecretKey(randomBytes(48));
  const publicKey = vrf.publicKey(secretKey);
  const requests = Array.from({ length: REQUESTS }, () => randomBytes(120));
  const proofs = requests.map((request) => vrf.prove(secretKey, request));
  if (contender === 'cutcard') {
    return {
      proveUs: costUs(measureMs, (index) => vrf.prove(secretKey, requests[index])),
      verifyUs: costUs(measureMs, (index) => vrf.verify(publicKey, requests[index], proofs[index])),
    };
  }
  const [secretHex, publicHex] = [secretKey, publicKey].map(hex);
  const [requestsHex, proofsHex] = [requests.map(hex), proofs.map(hex)];
  return {
    proveUs: costUs(measureMs, (index) => published.prove(secretHex, requestsHex[index])),
    verifyUs: costUs(measureMs, (index) => published.verify(publicHex, proofsHex[index], requestsHex[index])),
  };
}
