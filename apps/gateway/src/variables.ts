import { SetupError } from '#store/setup-error';

/** Reads environment variables. A blank one counts as unset; a wrong one is a `SetupError` that names it. */
export class Variables {
  constructor(private readonly env: NodeJS.ProcessEnv) {}

  text(name: string): string | undefined {
    const value = this.env[name]?.trim();
    return value === '' ? undefined : value;
  }

  integer(name: string, min: number, max: number): number | undefined {
    const text = this.text(name);
    if (text === undefined) return undefined;
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new SetupError(`${name} must be a whole number from ${min} to ${max}, not ${JSON.stringify(text)}`);
  }

  oneOf<Choice extends string>(name: string, choices: readonly Choice[]): Choice | undefined {
    const text = this.text(name)?.toLowerCase();
    const choice = choices.find((known) => known === text);
    if (text === undefined || choice) return choice;
    throw new SetupError(`${name} must be one of ${choices.join(', ')}, not ${JSON.stringify(text)}`);
  }

  /** Addresses separated by commas or spaces. */
  httpUrls(name: string): string[] | undefined {
    const text = this.text(name);
    if (text === undefined) return undefined;
    refuseLogin(name, text);
    const urls = text.split(/[\s,]+/).filter(Boolean);
    if (urls.length === 0) throw new SetupError(`${name} must list http(s) addresses`);
    return urls.map((url) => {
      if (/^https?:\/\//i.test(url) && URL.canParse(url)) return url.replace(/\/+$/, '');
      throw new SetupError(`${name} must list http(s) addresses, not ${JSON.stringify(url)}`);
    });
  }
}

/** `fetch` refuses such an address, with a message that holds the password. That may hold any character. */
export function refuseLogin(name: string, text: string): void {
  if (text.includes('@'))
    throw new SetupError(`${name} cannot hold a user name or password; write any other @ as %40`);
}
