import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { vrf, vrfSecretKey } from '../../dist/libs/dealer/src/vrf.js';
import { CLI } from '../harness/stage.js';
import { cutcard, medianMs, request, timeMs } from '../harness/timing.js';

const SAMPLES = 5;

const hex = (bytes) => Buffer.from(bytes).toString('hex');

/** The command line, from the start of the process to its answer. */
export async function run(stage) {
  const secretKey = vrfSecretKey(randomBytes(48));
  const proof = ['--public-key', hex(vrf.publicKey(secretKey)), '--request', 'bench'];
  proof.push('--proof', hex(vrf.prove(secretKey, Buffer.from('bench'))));
  const timed = (times, ...args) => medianMs(times, () => cutcard(...args));

  const serve = async () => {
    const args = [CLI, 'serve', '--json', '--port', '0', '--data-dir', join(stage.directory, 'data')];
    const takenMs = await timeMs(async () => request(`${await stage.startServer(args)}/health/ready`));
    await stage.server.end('SIGTERM');
    return takenMs;
  };
  return {
    firstServeMs: await serve(),
    laterServeMs: await serve(),
    verifyBlackjackMs: await timed(
      SAMPLES,
      'verify',
      'blackjack',
      '--server-seed',
      'a',
      '--client-seed',
      'b',
    ),
    verifyVrfMs: await timed(SAMPLES, 'verify', 'vrf', ...proof),
    verifyMinesMs: await timed(SAMPLES, 'verify', 'mines', '--mines', '3', ...proof),
    oddsMs: await timed(1, 'odds', '--rules', 'classic'),
    oddsMillionHandsMs: await timed(1, 'odds', '--rules', 'classic', '--simulate', '1000000'),
  };
}
