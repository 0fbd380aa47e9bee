import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { scratchDirectory } from '../kit/child.js';
import { runCli } from '../kit/cli.js';
import { House } from '../kit/house.js';
import { TestRoom } from './room.js';
import { visit, type Visitor } from './visitor.js';

const room = new TestRoom();
const folder = scratchDirectory('verifier');
const findings = ({ page }: Visitor) => page.locator('.finding').textContent();

async function check(visitor: Visitor, values: Record<string, string>): Promise<void> {
  for (const [name, value] of Object.entries(values))
    await visitor.page.locator(`[name=${name}]`).fill(value);
  await visitor.button('Check').click();
}

describe('the offline verifier', () => {
  const file = join(folder, 'verifier.html');
  beforeAll(async () => {
    writeFileSync(file, await (await fetch(`${room.service.url}/verifier.html`)).text());
  });
  const open = () => visit(room.browser, pathToFileURL(file).href, { offline: true });

  // The worked example at https://wizardofodds.com/games/blackjack-encrypted/
  test('deals the published blackjack example', async () => {
    const visitor = await open();
    await visitor.button('Seed-hash blackjack').click();
    await check(visitor, {
      serverSeed: 'Yt5IDwsb3Ldc5vyusvcQNfLqqjoYmCHGRkasqXNQ ',
      clientSeed: '5v5b85n85vb856nvbn5vbn',
      commitment: ' 581B31F8CD6E5D4BB510AC0E53A440AF7BAAB92F8F1F220EFF14E20201E0B1F6',
      cards: '6',
    });
    expect(await findings(visitor)).toContain('The server seed matches the commitment');
    expect((await visitor.cardsIn('.draws')).join(', ')).toBe(
      '5 of clubs, 6 of diamonds, 3 of clubs, 5 of clubs, 3 of spades, king of diamonds',
    );
    await visitor.expectAccessible();
    expect(await visitor.page.locator('.finding').getAttribute('class')).toBe('finding verified');
    await check(visitor, { clientSeed: '' });
    expect(await findings(visitor)).toContain('The client seed is blank');
    expect(await visitor.page.locator('.finding').getAttribute('class')).toBe('finding degraded');
    await check(visitor, { serverSeed: 'another' });
    expect(await findings(visitor)).toContain('does not match');
    await check(visitor, { commitment: 'xyz' });
    await visitor.sees('The commitment must be hex, but character 1 is "x".');
  });

  test('says "verified" only with a key to trust and no doubt about the round', async () => {
    const house = new House();
    const [whole, withheld] = [house.play(), house.play({ withheld: [1] })];
    const key = house.signer.publicKey;
    house.rotateSigningKey();
    const keys = JSON.stringify({ statements: house.keyStatements });
    house.announce('revocation', key);
    const revoking = JSON.stringify({ statements: house.keyStatements });
    const visitor = await open();
    await visitor.page.getByText('Keys to trust').click();
    async function headline(record: object, trusted: object): Promise<(string | null)[]> {
      await check(visitor, { text: JSON.stringify(record), key: '', keys: '', ...trusted });
      const finding = visitor.page.locator('.finding');
      return [await finding.getAttribute('class'), await finding.locator('b').textContent()];
    }
    const unsigned = ['finding degraded', '1 round consistent, signer not checked'];
    const doubtful = ['finding degraded', '1 round correct, but the house may have had a choice'];
    expect(await headline(whole, {})).toEqual(unsigned);
    expect(await headline(whole, { keys })).toEqual(unsigned);
    expect(await headline(whole, { key })).toEqual(['finding verified', '1 round verified']);
    expect(await headline(withheld, { key })).toEqual(doubtful);
    expect(await headline(whole, { key, keys: revoking })).toEqual(doubtful);
  });

  // The worked example at https://famebet.com/de/vrf
  test('proves the published VRF example and draws its board', async () => {
    const visitor = await open();
    await visitor.button('VRF Mines').click();
    await check(visitor, {
      publicKey: '03c41192ba26b7efafa9c69c941f759690d4fd46761c8424edbad1d5fc2c5c0947',
      request: 'e1bc2c47-9b42-4409-8a21-d4c4f46455be|rollbit:mines|25|1234costam',
      proof:
        '03008cd333b153dddcffc64abf357222d31cd6e6f85ddbbe9227a60d2d0edcf9e6ab0f088c1f4402e6b4fa0ef430612d3ca86a686fc857ff412a8fe1553c821f47fcc21f4b2ca1d4c3b09b59a7e4fe1b8a',
    });
    expect(await findings(visitor)).toContain('The proof is valid');
    await visitor.sees('e2983665217b5aaebf11c886ef31e001c9615362b0aa6c3e49de9057f8979e1d');
    await visitor.page.getByRole('img', { name: 'Mines on tiles 15, 10, 11' }).waitFor();
    await visitor.expectAccessible();
    await check(visitor, { request: 'another' });
    expect(await findings(visitor)).toContain('The proof does not hold');
  });
});

describe("the service's verifier", () => {
  const saved = join(folder, 'rounds.jsonl');
  let records: string[];
  beforeAll(async () => {
    await runCli([
      'bots',
      '--url',
      room.service.url,
      '--table',
      'mines',
      '--players',
      '1',
      '--rounds',
      '3',
      '--save',
      saved,
    ]);
    records = readFileSync(saved, 'utf8').trim().split('\n');
  });
  async function open(): Promise<Visitor> {
    const visitor = await room.visit('/verify');
    await visitor.sees("Keys to trust: this service's");
    return visitor;
  }

  test('checks a pasted record, and names what is wrong with others', async () => {
    const visitor = await open();
    await check(visitor, { text: JSON.stringify(JSON.parse(records[0]!), null, 2) });
    expect(await findings(visitor)).toMatch(/1 round verified.*follows from the pinned key/);
    await visitor.expectAccessible();
    await check(visitor, { text: records[0]!.replace('payout\\":', 'payout\\":1') });
    expect(await findings(visitor)).toContain('Failed');
    await check(visitor, { text: records[0]!.slice(0, 200) });
    await visitor.sees('the object that starts on line 1 is cut off');
  });

  test('takes a dropped file as Windows saves it, and checks it in a worker', async () => {
    const visitor = await open();
    const text = `\ufeff${records.join('\r\n')}\r\n${`${records[0]}\r\n`.repeat(2)}`;
    const dataTransfer = await visitor.page.evaluateHandle((content) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([content], 'receipts.jsonl'));
      return transfer;
    }, text);
    await visitor.page.dispatchEvent('.drop', 'drop', { dataTransfer });
    expect(await findings(visitor)).toContain('3 rounds verified');
    expect(visitor.page.workers().map((worker) => worker.url())).toEqual([
      expect.stringContaining('verify.worker'),
    ]);
  });
});
