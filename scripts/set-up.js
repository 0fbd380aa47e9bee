// Takes a checkout, fresh or not, to the point where dist/ runs.
const [major, minor] = process.versions.node.split('.').map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`error: Cutcard needs Node 20.19 or later, and this is ${process.versions.node}`);
  process.exit(2);
}

const { installPackages, packagesAreCurrent } = await import('./packages.js');
const { buildDist, distIsCurrent } = await import('./dist.js');
const isReady = (packagesAreCurrent() || installPackages()) && (distIsCurrent() || buildDist());
if (!isReady) process.exitCode = 1;
