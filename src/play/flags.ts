import { InvalidArgumentError, type Command } from 'commander';
import type { ClientOptions } from '#client/client';
import { ConnectionError, FairnessError } from '#client/errors';
import { parseChainInfo, QUICKNET } from '#dealer/beacon';
import { RefusalError } from '#protocol/errors';
import { StatementError } from '#protocol/note';
import { readJsonFile } from '../input-file.js';
import { report, UsageError, type OutputOptions } from '../outcome.js';

export interface ServiceFlags extends OutputOptions {
  readonly url: string;
  readonly key?: string;
  readonly beaconChain?: string;
}

export function addServiceFlags(command: Command): Command {
  return command
    .requiredOption('--url <url>', 'the service, such as http://127.0.0.1:3000', httpUrl)
    .option('--key <hex>', 'a signing key of the service to pin; otherwise the first seen is trusted')
    .option('--beacon-chain <file>', "a drand chain's /info, to trust besides quicknet");
}

export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text.trim()) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${min} to ${max}.`);
  };
}

export async function readTrust({ key, beaconChain }: ServiceFlags): Promise<ClientOptions> {
  if (beaconChain === undefined) return { signingKey: key };
  const info = await readJsonFile(beaconChain);
  try {
    return { signingKey: key, beaconChains: [parseChainInfo(info), QUICKNET] };
  } catch (error) {
    throw new UsageError(`${beaconChain}: ${(error as Error).message}`);
  }
}

/** Runs a command that talks to a service, and turns the client's errors into one line and an exit status. */
export async function withService(flags: ServiceFlags, run: () => Promise<void>): Promise<void> {
  try {
    await run();
  } catch (error) {
    if (error instanceof RefusalError) throw new UsageError(`${error.message} (${error.code})`);
    if (error instanceof ConnectionError || error instanceof StatementError)
      throw new UsageError(error.message);
    if (!(error instanceof FairnessError)) throw error;
    report(flags, { ok: false, error: error.message }, () => [`FAILED: ${error.message}`]);
  }
}

function httpUrl(text: string): string {
  const url = text.includes('://') ? text.trim().replace(/^ws/i, 'http') : `http://${text.trim()}`;
  if (/^https?:/i.test(url) && URL.canParse(url)) return url;
  throw new InvalidArgumentError('It must be an http or https address.');
}
