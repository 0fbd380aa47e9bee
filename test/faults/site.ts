import { scratchDirectory } from '../kit/child.js';
import { startBalancer, type TestBalancer } from '../kit/balancer.js';
import { startPostgres, type TestPostgres } from '../kit/postgres.js';
import { whenever } from '../kit/replicas.js';
import { startService, type TestService } from '../kit/service.js';

/** Gateways that share one Redis and one PostgreSQL, behind a balancer. */
export class Site {
  readonly gateways: TestService[] = [];
  balancer!: TestBalancer;
  postgres!: TestPostgres;
  /** What gateways that have ended wrote. */
  private readonly logs: string[] = [];
  private readonly dataDir = scratchDirectory('data');

  constructor(
    private readonly redisUrl: string,
    private readonly env: NodeJS.ProcessEnv = {},
  ) {}

  get url(): string {
    return this.balancer.url;
  }

  get log(): string {
    return [...this.logs, ...this.gateways.map((gateway) => gateway.output())].join('');
  }

  /** They start together, and so race to make the keys and the tables. */
  async open(count: number): Promise<this> {
    this.postgres = await startPostgres();
    this.gateways.push(...(await Promise.all(Array.from({ length: count }, () => this.launch(0)))));
    this.balancer = await startBalancer(this.gateways.map(({ port }) => port));
    return this;
  }

  /** Starts a gateway in the place of one that has ended, and like a supervisor, again if it gives up. */
  async replace(old: TestService): Promise<void> {
    this.logs.push(old.output());
    this.gateways[this.gateways.indexOf(old)] = await whenever(() => this.launch(old.port));
  }

  async ready(): Promise<void> {
    for (const gateway of this.gateways) await whenever(async () => (await readinessOf(gateway)) === 200);
  }

  async close(): Promise<void> {
    await Promise.all(this.gateways.map((gateway) => gateway.kill()));
    await Promise.all([this.balancer.stop(), this.postgres.stop()]);
  }

  private launch(port: number): Promise<TestService> {
    const env = { REDIS_URL: this.redisUrl, DATABASE_URL: this.postgres.url, ...this.env };
    return startService({ dataDir: this.dataDir, port, env });
  }
}

export async function readinessOf({ url }: TestService): Promise<number> {
  const response = await fetch(`${url}/health/ready`);
  await response.arrayBuffer();
  return response.status;
}
