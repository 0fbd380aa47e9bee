import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Verdict } from '#client/evidence';
import { VerdictBadge, VerdictDialog } from '../fairness/verdict.js';
import { chips, signedChips, toneOf } from '../parts/chips.js';
import { download } from '../parts/download.js';
import { useTitle } from '../parts/hooks.js';
import { Icon } from '../parts/icon.js';
import { moment } from '../parts/words.js';
import { receiptsOf } from '../room/receipts.js';
import type { ScreenProps } from '../shell/app.js';

export function History({ room }: ScreenProps): VNode {
  useTitle('History');
  const player = room.client?.player;
  const receipts = useMemo(() => (player === undefined ? [] : receiptsOf(player)), [player, room.verdicts]);
  const [opened, setOpened] = useState<Verdict>();
  return (
    <div class="narrow stack">
      <div class="row apart">
        <h1>Your rounds</h1>
        <button
          disabled={receipts.length === 0}
          onClick={() => download('cutcard-receipts.jsonl', receipts.map(({ record }) => record).reverse())}
        >
          <Icon name="download" /> Download all receipts
        </button>
      </div>
      <div class="panel">
        <table>
          <tbody>
            {receipts.map((receipt) => (
              <tr key={receipt.atUnixMs}>
                <td>
                  {receipt.table} #{receipt.round} {moment(receipt.atUnixMs)}
                </td>
                <td>{receipt.bet && chips(receipt.bet.staked)}</td>
                <td>
                  {receipt.bet && (
                    <b class={toneOf(receipt.bet.payout - receipt.bet.staked)}>
                      {signedChips(receipt.bet.payout - receipt.bet.staked)}
                    </b>
                  )}
                </td>
                <td>
                  <VerdictBadge verdict={receipt} onOpen={setOpened} />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {opened && <VerdictDialog verdict={opened} onClose={() => setOpened(undefined)} />}
    </div>
  );
}
