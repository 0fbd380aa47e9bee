import { isIP } from 'node:net';
import { refuse, type Refusal } from '#protocol/errors';
import { isLoopback } from './address.js';

export function hostnameOf(host: string | undefined): string {
  return (host ?? '').toLowerCase().replace(/:\d*$/, '');
}

/** Decides which web pages may use the service. Clients other than browsers name no origin. */
export class Origins {
  private readonly hostnames: readonly string[];

  constructor(
    private readonly listed: readonly string[],
    private readonly listensOnLoopback: boolean,
  ) {
    this.hostnames = listed.map((origin) => new URL(origin).hostname);
  }

  isListed(origin: string): boolean {
    return this.listed.includes(origin);
  }

  /** Any site can point its own name at 127.0.0.1, and would then be of the same origin. */
  checkHost(host: string | undefined): Refusal | undefined {
    const name = hostnameOf(host);
    const isOwn = isLoopback(name) || name.endsWith('.localhost') || isIP(name.replace(/^\[|]$/g, '')) !== 0;
    if (!this.listensOnLoopback || host === undefined || isOwn || this.hostnames.includes(name))
      return undefined;
    return refuse(
      'origin.forbidden',
      'The service does not go by this host name. List it in CUTCARD_ORIGINS.',
    );
  }

  checkOrigin(origin: string, host: string | undefined): Refusal | undefined {
    if (this.isListed(origin)) return undefined;
    // The scheme is not compared, because TLS may have ended at a proxy.
    const own = `${origin.startsWith('https:') ? 'https' : 'http'}://${host ?? ''}`;
    return URL.canParse(own) && new URL(own).origin === origin ? undefined : refuse('origin.forbidden');
  }
}
