import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { addressRanges, clientAddress, networkOf } from './address.js';
import { Bucket } from './bucket.js';
import { Origins } from './origins.js';

const isProxy = addressRanges('PROXIES', ['10.0.0.0/8', '::1']);

test.each([
  ['192.0.2.1', '198.51.100.1', '192.0.2.1'],
  ['10.0.0.1', undefined, '10.0.0.1'],
  ['10.0.0.1', '203.0.113.9, 192.0.2.1', '192.0.2.1'],
  ['::ffff:10.0.0.1', '203.0.113.9,192.0.2.1 , 10.2.0.1', '192.0.2.1'],
  ['::1', '192.0.2.1:5000', '192.0.2.1'],
  ['::1', '[2001:db8::1]:5000', '2001:db8::1'],
  ['10.0.0.1', '192.0.2.1, unknown', '10.0.0.1'],
])('a request from %s for %s counts against %s', (peer, forwardedFor, address) => {
  expect(clientAddress(peer, forwardedFor, isProxy)).toBe(address);
});

test.each(['proxy', '10.0.0.0/33', '10.0.0.0/', '10.0.0'])('%s is not an address range', (range) => {
  expect(() => addressRanges('PROXIES', [range])).toThrow(/^PROXIES must list/);
});

test('IPv6 counts by /64 however it is spelt, and mapped IPv4 as itself', () => {
  expect(['2001:DB8::1', '2001:db8:0:0:ffff::%eth0', '2001:db8:0:1::'].map(networkOf)).toEqual([
    '2001:db8:0:0::/64',
    '2001:db8:0:0::/64',
    '2001:db8:0:1::/64',
  ]);
  fc.assert(
    fc.property(fc.ipV4(), fc.ipV6(), (four, six) => {
      expect(networkOf(`::ffff:${four}`)).toBe(four);
      expect(() => networkOf(six)).not.toThrow();
    }),
    { seed: 1 },
  );
});

test('a bucket never gives more than its burst and its rate', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(40), { minLength: 5, maxLength: 300, size: 'max' }), (gapsMs) => {
      const bucket = new Bucket({ perSecond: 10, burst: 5 });
      let nowMs = 0;
      const taken = gapsMs.filter((gapMs) => bucket.take((nowMs += gapMs))).length;
      expect(taken).toBeGreaterThanOrEqual(5);
      expect(taken).toBeLessThanOrEqual(5 + nowMs / 100);
      expect(bucket.isFull(nowMs + 501)).toBe(true);
    }),
    { seed: 1 },
  );
});

test.each([
  ['http://localhost:3000', 'localhost:3000', true],
  ['https://cards.example', 'Cards.Example:443', true],
  ['https://listed.example', 'cards.example', true],
  ['http://listed.example', 'cards.example', false],
  ['http://localhost:3001', 'localhost:3000', false],
  ['https://cards.example.evil.example', 'cards.example', false],
  ['null', 'cards.example', false],
  ['http://', undefined, false],
])('a page of %s at %s is let in: %s', (origin, host, isLetIn) => {
  expect(!new Origins(['https://listed.example'], false).checkOrigin(origin, host)).toBe(isLetIn);
});
