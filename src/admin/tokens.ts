import { Option, type Command } from 'commander';
import { ROLES, type AdminToken, type Page, type Role } from '#protocol/admin';
import { run } from './api.js';
import { columns } from './columns.js';

export function registerTokens(admin: Command): void {
  const tokens = admin.command('tokens').description('list, create and revoke admin tokens');
  tokens
    .command('list')
    .description('list the tokens, without their secrets')
    .action(() =>
      run(
        tokens,
        (api) => api.all<Page<AdminToken>>(['tokens']),
        ({ items }) => describeTokens(items),
      ),
    );
  tokens
    .command('create <name>')
    .description('create a token, and print its secret this once')
    .addOption(new Option('--role <role>', 'what it may do').choices(ROLES).default('read-only'))
    .action((name: string, { role }: { role: Role }) =>
      run(
        tokens,
        (api) => api.send<{ token: string }>('POST', ['tokens'], { name, role }),
        ({ token }) => [token],
      ),
    );
  tokens
    .command('revoke <name>')
    .description('revoke a token on every gateway at once')
    .action((name: string) =>
      run(
        tokens,
        (api) => api.send<AdminToken>('POST', ['tokens', name, 'revoke']),
        (token) => describeTokens([token]),
      ),
    );
}

function describeTokens(tokens: readonly AdminToken[]): string[] {
  return columns([
    ['NAME', 'ROLE', 'CREATED', 'REVOKED'],
    ...tokens.map(({ name, role, createdAt, revokedAt }) => [name, role, createdAt, revokedAt]),
  ]);
}
