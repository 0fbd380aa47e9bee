import { expect, test } from '@jest/globals';
import { ReplicaCount } from './replica-count.js';

const UP = 'state=online,offset=900,lag=0';

function info(history: string, ...replicas: string[]) {
  const lines = replicas.map((replica, index) => `slave${index}:ip=127.0.0.1,port=1,${replica}`);
  return ['role:master', ...lines, `master_replid:${history}`, ''].join('\r\n');
}

test('every replica that keeps up is needed, and never none', () => {
  const others = [
    'state=wait_bgsave,offset=0,lag=0',
    'state=online,offset=0,lag=0',
    'state=online,offset=9,lag=21',
  ];
  expect(new ReplicaCount().update(info('a', UP, UP, ...others), 0)).toBe(2);
  expect(new ReplicaCount().update(info('a'), 0)).toBe(1);
});

test('a replica that has gone is needed for five seconds from when that is noticed', () => {
  const count = new ReplicaCount();
  count.update(info('a', UP, UP), 0);
  expect([60_000, 64_999, 65_000].map((ms) => count.update(info('a', UP), ms))).toEqual([2, 2, 1]);
});

test("a new master does not wait for the old one's replicas", () => {
  const count = new ReplicaCount();
  count.update(info('a', UP, UP), 0);
  expect(count.update(info('b', UP), 1)).toBe(1);
});
