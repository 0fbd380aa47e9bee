import { randomBytes, timingSafeEqual } from 'node:crypto';
import { sha256Hex } from '#primitives';
import type { AdminToken, Role } from '#protocol/admin';
import { RefusalError } from '#protocol/errors';
import { HOUSE } from './layout.js';
import type { Link } from './link.js';
import { loadScript } from './script.js';

const addToken = loadScript('add-token');
const revokeToken = loadScript('revoke-token');

/** The selector finds the stored token. It is never shown, so only a holder can name a token to guess at. */
const TOKEN = /^cutcard_(?<selector>[0-9a-f]{16})_[0-9a-f]{64}$/;

interface StoredToken extends AdminToken {
  readonly hash: string;
}

export function newAdminToken(): string {
  return `cutcard_${randomBytes(8).toString('hex')}_${randomBytes(32).toString('hex')}`;
}

export function selectorOf(token: string): string | undefined {
  return TOKEN.exec(token)?.groups?.selector;
}

/** Named admin tokens. Redis keeps their hashes, and revoked ones too, so a name in the trail means one token. */
export class AdminTokens {
  constructor(private readonly link: Link) {}

  /** Adding the same token again changes nothing. With `onlyFirst`, neither does adding a second. */
  async add(token: string, name: string, role: Role, onlyFirst = false): Promise<AdminToken | undefined> {
    const stored: StoredToken = { name, role, createdAt: new Date().toISOString(), hash: sha256Hex(token) };
    const result = await this.link.run<string | null>(addToken, 0, (call) => ({
      tokens: call.key(HOUSE.adminTokens),
      selector: selectorOf(token),
      name,
      onlyFirst,
      text: call.text(JSON.stringify(stored)),
    }));
    if (result === 'taken') throw new RefusalError('token.exists');
    return result === null ? undefined : describe(result);
  }

  /** `known` is the stored token that the selector names; `isValid`, whether this is it and still in force. */
  async look(token: string): Promise<{ known?: AdminToken; isValid: boolean }> {
    const selector = selectorOf(token);
    const text = selector && (await this.link.read((redis) => redis.hget(HOUSE.adminTokens, selector)));
    if (!text) return { isValid: false };
    const { hash, ...known } = JSON.parse(text) as StoredToken;
    const matches = timingSafeEqual(Buffer.from(hash), Buffer.from(sha256Hex(token)));
    return { known, isValid: matches && known.revokedAt === undefined };
  }

  /** In order of name. */
  async list(): Promise<AdminToken[]> {
    const texts = await this.link.read((redis) => redis.hvals(HOUSE.adminTokens));
    return texts.map(describe).sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  async revoke(name: string): Promise<AdminToken> {
    const result = await this.link.run<string | null>(revokeToken, 0, (call) => ({
      tokens: call.key(HOUSE.adminTokens),
      name,
      at: new Date().toISOString(),
    }));
    if (result === null) throw new RefusalError('token.not-found');
    if (result === 'last') {
      throw new RefusalError('token.last-owner');
    }
    return describe(result);
  }
}

function describe(text: string): AdminToken {
  const { name, role, createdAt, revokedAt } = JSON.parse(text) as StoredToken;
  return { name, role, createdAt, revokedAt };
}
