import { pino, type Logger } from 'pino';
import type { Settings } from './settings.js';

const REPEAT_QUIET_MS = 5_000;
const MAX_REMEMBERED = 100;

/** One JSON object a line, on standard error. */
export class Log {
  readonly write: Logger;
  private readonly lastReportedMs = new Map<string, number>();

  constructor(settings: Settings) {
    this.write = pino({ level: settings.logLevel, timestamp: pino.stdTimeFunctions.isoTime }, process.stderr);
  }

  /**
   * Logs a failure's message and stack, and none of its other fields: a Redis error carries its command's
   * arguments. An outage fails every command alike, so repeats are left out.
   */
  readonly report = (error: unknown): void => {
    const { message, stack, cause } = error instanceof Error ? error : new Error(String(error));
    const because = cause instanceof Error ? cause.message : typeof cause === 'string' ? cause : undefined;
    const key = `${message} ${because ?? ''}`;
    if (performance.now() - (this.lastReportedMs.get(key) ?? -Infinity) < REPEAT_QUIET_MS) return;
    if (this.lastReportedMs.size >= MAX_REMEMBERED) this.lastReportedMs.clear();
    this.lastReportedMs.set(key, performance.now());
    this.write.error(because === undefined ? { stack } : { cause: because }, message);
  };
}
