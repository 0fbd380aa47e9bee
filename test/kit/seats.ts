import { connect, type Client, type ClientOptions, type Table, type Turn } from '#client/index';

export const MINES_BET = { amount: 100, options: { mines: 1 } };

/** Ends a Mines round as soon as the rules allow. */
export const pickOnce = ({ moves }: Turn): string =>
  moves.find((move) => !move.startsWith('pick')) ?? moves[0]!;

/** Connects players, and closes them all at the end of a test. */
export class Seats {
  private readonly clients: Client[] = [];

  async connect(url: string, options: ClientOptions = { guest: 'Guest' }): Promise<Client> {
    const client = await connect(url, options);
    this.clients.push(client);
    return client;
  }

  async sit(url: string, id: string, options?: ClientOptions): Promise<{ client: Client; table: Table }> {
    const client = await this.connect(url, options);
    const table = await client.watch(id);
    await table.sit(1_000);
    return { client, table };
  }

  close(): void {
    for (const client of this.clients.splice(0)) client.close();
  }
}
