import type { Command } from 'commander';
import { register as registerBlackjack } from './verify/blackjack.js';
import { register as registerMines } from './verify/mines.js';
import { register as registerRound } from './verify/round.js';
import { register as registerVrf } from './verify/vrf.js';

export function register(program: Command): void {
  const verify = program.command('verify').description('check a deal, a proof, a board or whole rounds');
  registerBlackjack(verify);
  registerVrf(verify);
  registerMines(verify);
  registerRound(verify);
}
