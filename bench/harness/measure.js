// One measurement in a process of its own, which is also the load: `measure.js SCENARIO [OPTIONS AS JSON]`.
import { Stage } from './stage.js';

const TIME_LIMIT_MS = 600_000;

const [scenario, options = '{}'] = process.argv.slice(2);
const stage = new Stage();

async function end(status, text) {
  const said = stage.server?.output().slice(-2_000) ?? '';
  await stage.close();
  const [stream, line] = status === 0 ? [process.stdout, text] : [process.stderr, `${text}\n${said}`];
  stream.write(`${line}\n`, () => process.exit(status));
}

process.once('uncaughtException', (error) => end(1, error.stack ?? error));
process.once('SIGINT', () => end(1, 'Interrupted'));
setTimeout(() => end(1, `${scenario} did not finish in time`), TIME_LIMIT_MS);

const { run } = await import(`../scenarios/${scenario}.js`);
await end(0, JSON.stringify(await run(stage, JSON.parse(options))));
