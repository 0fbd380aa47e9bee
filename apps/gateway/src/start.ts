import 'reflect-metadata';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { ValidationPipe } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { ExpressAdapter, type NestExpressApplication } from '@nestjs/platform-express';
import { guardLink } from '#history/restore/admission';
import { MasterKeyFile } from '#store/master-keys';
import { Store } from '#store/store';
import { OpenApiController } from './admin/openapi.controller.js';
import { GatewayModule } from './gateway.module.js';
import { Readiness } from './health/readiness.js';
import { heapKeeper } from './heap.js';
import { RefusalFilter } from './http/refusal.filter.js';
import { Log } from './log.js';
import { databasePlace, type Settings } from './settings.js';
import { CommandRouter } from './sockets/command-router.js';
import { RoutedAdapter } from './sockets/routed-adapter.js';
import { refusalOf } from './validate.js';

const HEAP_PAUSE_MS = 1_000;
const MAX_BODY_BYTES = 16 * 1024;
/** A dead gateway's players all come at once, and one that finds this queue full waits a second or more. */
const MAX_WAITING_CONNECTIONS = 8_192;

type Listen = (...args: unknown[]) => Promise<unknown>;

export interface Gateway {
  readonly url: string;
  stop(): Promise<void>;
}

/** Throws `SetupError` for whatever the operator must put right, and Node's own errors from listening. */
export async function startGateway(settings: Settings): Promise<Gateway> {
  const log = new Log(settings);
  const { redisUrl, replicas, masterKeyFile, maxBacklog, beaconChains } = settings;
  const store = await Store.open({
    redisUrl,
    replicas,
    masterKeyFile,
    maxBacklog,
    beaconChains,
    report: log.report,
    guard: (link) =>
      guardLink(link, {
        place: databasePlace(settings),
        masterKeys: new MasterKeyFile(masterKeyFile),
        report: log.report,
        restored: (mended) =>
          log.write.warn(mended, 'Redis held older data than the history database, and was mended from it'),
      }),
  });
  let app: NestExpressApplication | undefined;
  const close = async (): Promise<void> => {
    await store.stopJobs();
    await app?.close();
    await store.close();
  };
  try {
    app = await NestFactory.create<NestExpressApplication>(
      GatewayModule.around({ settings, log, store }),
      new ExpressAdapter(),
      // eslint-disable-next-line @typescript-eslint/no-unsafe-class-instance-assignment -- Nest declares its options as a class
      { logger: false, abortOnError: false, bodyParser: false, forceCloseConnections: true },
    );
    app.useWebSocketAdapter(new RoutedAdapter(app));
    app.disable('x-powered-by');
    app.useBodyParser('json', { limit: MAX_BODY_BYTES });
    app.useGlobalFilters(new RefusalFilter(log));
    app.useGlobalPipes(
      new ValidationPipe({
        transform: true,
        whitelist: true,
        forbidNonWhitelisted: true,
        stopAtFirstError: true,
        exceptionFactory: refusalOf,
      }),
    );
    app.get(OpenApiController).app = app;
    // Nest hands these on to Node, though its types leave out the third.
    await (app.listen as Listen).call(app, settings.port, settings.host, MAX_WAITING_CONNECTIONS);
  } catch (error) {
    await close();
    throw error;
  }

  store.every(HEAP_PAUSE_MS, heapKeeper());
  const [readiness, router] = [app.get(Readiness), app.get(CommandRouter)];
  const { port } = app.getHttpServer().address() as AddressInfo;
  return {
    url: `http://${settings.host.includes(':') ? `[${settings.host}]` : settings.host}:${port}`,
    async stop(): Promise<void> {
      readiness.isDraining = true;
      // Play goes on while balancers notice, so that no client is sent back here.
      await sleep(settings.drainMs);
      await router.drain();
      await close();
    },
  };
}
