import { existsSync } from 'node:fs';
import { inCheckout } from './checkout.js';
import { buildDist, distIsCurrent } from './dist.js';
import { installPackages } from './packages.js';

// npm runs this as `prepare` after every install, also the one below, whose caller goes on to build.
if (!process.env.CUTCARD_INSTALLING && !distIsCurrent()) {
  const canBuild = existsSync(inCheckout('node_modules/typescript')) || installPackages();
  if (!canBuild || !buildDist()) process.exitCode = 1;
}
