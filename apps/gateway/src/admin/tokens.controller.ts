import { Body, Param, Query, Req } from '@nestjs/common';
import { ROLES, type AdminToken, type Page, type Role } from '#protocol/admin';
import { AdminTokens, newAdminToken } from '#store/admin-tokens';
import { AdminController } from './admin-controller.js';
import { ChoiceField, TextField } from './field.js';
import { PageQuery, pageOf } from './paging.js';
import { NEW_TOKEN, TOKEN, pageSchema } from './replies.js';
import { AdminRoute, type AdminRequest } from './route.js';

class NewToken {
  @TextField(/^\w[\w.-]{0,63}$/, '1 to 64 letters, digits, dots, hyphens or underscores')
  name!: string;

  @ChoiceField(ROLES)
  role!: Role;
}

@AdminController('admin')
export class TokensController {
  constructor(private readonly tokens: AdminTokens) {}

  @AdminRoute('GET', 'me', {
    action: 'tokens.me',
    role: 'read-only',
    summary: 'Show the name and role of the token sent',
    returns: TOKEN,
  })
  me(@Req() request: AdminRequest): AdminToken {
    return request.caller;
  }

  @AdminRoute('GET', 'tokens', {
    action: 'tokens.list',
    role: 'owner',
    summary: 'List the admin tokens',
    returns: pageSchema(TOKEN),
  })
  async list(@Query() query: PageQuery): Promise<Page<AdminToken>> {
    return pageOf(await this.tokens.list(), ({ name }) => name, query);
  }

  @AdminRoute('POST', 'tokens', {
    action: 'tokens.create',
    role: 'owner',
    summary: 'Create an admin token. Its secret is shown this once',
    returns: NEW_TOKEN,
  })
  async create(@Body() { name, role }: NewToken): Promise<Partial<AdminToken> & { token: string }> {
    const token = newAdminToken();
    return { ...(await this.tokens.add(token, name, role)), token };
  }

  @AdminRoute('POST', 'tokens/:id/revoke', {
    action: 'tokens.revoke',
    role: 'owner',
    summary: 'Revoke an admin token, by its name',
    returns: TOKEN,
  })
  revoke(@Param('id') name: string): Promise<AdminToken> {
    return this.tokens.revoke(name);
  }
}
