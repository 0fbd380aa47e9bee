import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium, type Browser } from 'playwright-core';
import { obtainProgram, type Recipe } from '../../src/serve/programs.js';
import { scratchDirectory } from './child.js';

const CHROMIUM: Recipe = {
  title: 'Chromium',
  commands: ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'],
  versionFlag: '--version',
  accepts: (version) => /Chrom(e|ium)/.test(version),
  debianPackages: ['chromium', 'fonts-dejavu-core'],
  locate: (root) => join(root, 'usr/lib/chromium/chromium'),
  packageNames: { apt: 'chromium', dnf: 'chromium', pacman: 'chromium', apk: 'chromium', brew: 'chromium' },
};

/** A headless Chromium. Playwright drives it over a pipe, so it ends when the test process does. */
export async function startChromium(): Promise<Browser> {
  const program = await obtainProgram(CHROMIUM);
  const fonts = program.root ? { FONTCONFIG_FILE: writeFontConfig(program.root) } : {};
  return chromium.launch({
    executablePath: program.path,
    env: { ...process.env, ...program.env, ...fonts },
    args: ['--disable-gpu', '--disable-quic'],
  });
}

/** A machine with no browser often has no fonts either, and then Chromium draws no text. */
function writeFontConfig(root: string): string {
  const directory = scratchDirectory('fonts');
  const path = join(directory, 'fonts.conf');
  const system = '<include ignore_missing="yes">/etc/fonts/fonts.conf</include>';
  const own = `<dir>${root}/usr/share/fonts</dir><cachedir>${directory}</cachedir>`;
  writeFileSync(path, `<fontconfig>${system}${own}</fontconfig>`);
  return path;
}
