import { Option, type Command } from 'commander';
import type { ProofValues } from '#audit/published-proof';
import { report, type OutputOptions } from '../../outcome.js';
import { verdict } from './working.js';

export type ProofOptions = ProofValues & OutputOptions;

export function addProofOptions(command: Command, { required }: { required: boolean }): Command {
  return command
    .addOption(new Option('--public-key <hex>', "the house's VRF public key").makeOptionMandatory(required))
    .addOption(new Option('--proof <hex>', 'the proof, 162 hex digits').makeOptionMandatory(required))
    .option('--request <text>', 'the text that was proven; quote it, since it holds "|"')
    .addOption(new Option('--request-hex <hex>', 'the request as hex bytes').conflicts('request'))
    .option('--random <hex>', 'the random value that the house says it used, 64 hex digits')
    .option('--json', 'print one JSON value');
}

export function register(verify: Command): void {
  const command = verify
    .command('vrf')
    .description('check a VRF proof and print the random value that it proves');
  addProofOptions(command, { required: true })
    .addHelpText(
      'after',
      `
The scheme is ECVRF-SECP256K1-SHA256-TAI in the form of draft-irtf-cfrg-vrf-05, not that of RFC 9381.
Exit status: 0 fine, 1 the proof is not valid or proves another value than --random, 2 bad usage.

Example:
  cutcard verify vrf --public-key "$KEY" --proof "$PROOF" --request 'player|cutcard:mines|nonce|seed'`,
    )
    .action(async (options: ProofOptions) => {
      const { random, problems, working } = (await import('./proof.js')).workProof(options);
      report(options, { ok: problems.length === 0, random, problems }, () => [
        ...working,
        ...verdict(
          problems,
          'OK: the proof is valid. This key can prove no other random value for this request.',
        ),
      ]);
    });
}
