import { expect, test } from '@jest/globals';
import { Redis } from 'ioredis';
import pg from 'pg';
import { startChromium } from './kit/chromium.js';
import { startNginx } from './kit/nginx.js';
import { startPostgres } from './kit/postgres.js';
import { startRedis } from './kit/redis.js';

const FIRST_DOWNLOAD_MS = 600_000;

test(
  'Redis keeps an acknowledged write through SIGKILL',
  async () => {
    const server = await startRedis();
    const redis = new Redis(server.url).on('error', () => undefined);
    await redis.set('stake', '100');
    await server.kill();
    await server.restart();
    expect(await redis.get('stake')).toBe('100');
    redis.disconnect();
    await server.stop();
  },
  FIRST_DOWNLOAD_MS,
);

test(
  'PostgreSQL answers a query',
  async () => {
    const server = await startPostgres();
    const client = new pg.Client(server.url);
    await client.connect();
    expect((await client.query('show fsync')).rows).toEqual([{ fsync: 'on' }]);
    await client.end();
    await server.stop();
  },
  FIRST_DOWNLOAD_MS,
);

test(
  'Chromium draws the text that nginx serves',
  async () => {
    const page = '<span>Cutcard</span>';
    const server = await startNginx(
      (listen) => `server { listen ${listen}; default_type text/html; return 200 "${page}"; }`,
    );
    const browser = await startChromium();
    try {
      const tab = await browser.newPage();
      await tab.goto(server.url);
      expect((await tab.getByText('Cutcard').boundingBox())?.width).toBeGreaterThan(20);
    } finally {
      await browser.close();
      await server.stop();
    }
  },
  FIRST_DOWNLOAD_MS,
);
