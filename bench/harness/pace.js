import { randomInt } from 'node:crypto';
import { clearInterval, setInterval } from 'node:timers';

/**
 * Open-loop load: commands are due at a fixed rate, whatever the server does, and each comes from a bot
 * picked at random among those with something to do. Latency counts from when a command was due.
 */
export class Pace {
  /** Commands that the bots have seen take effect. */
  applied = 0;
  /** Rounds that a bot played from bet to result, and its commands in them. */
  seatRounds = 0;
  seatRoundCommands = 0;
  latenciesMs = [];
  refusals = [];
  #ready = [];
  #dueMs = 0;
  #timer;

  /** `promptReveals` sends a seed as soon as bets are locked, as the client library does. It uses up a turn. */
  constructor({ commandsPerSecond, promptReveals = true }) {
    this.gapMs = 1000 / commandsPerSecond;
    this.promptReveals = promptReveals;
  }

  start() {
    this.#dueMs = performance.now();
    this.#timer = setInterval(() => this.#catchUp(), 1);
  }

  stop() {
    clearInterval(this.#timer);
  }

  offer(bot, type) {
    if (type === 'reveal' && this.promptReveals) this.#send(bot, performance.now());
    else this.#ready.push(bot);
  }

  #catchUp() {
    const ready = this.#ready;
    for (const nowMs = performance.now(); this.#dueMs <= nowMs;) {
      // Every bot is waiting for the server. The turns are lost, which shows in the rate reached.
      if (ready.length === 0) return void (this.#dueMs = nowMs);
      const index = randomInt(ready.length);
      const bot = ready[index];
      ready[index] = ready.at(-1);
      ready.pop();
      this.#send(bot, this.#dueMs);
    }
  }

  #send(bot, dueMs) {
    this.#dueMs += this.gapMs;
    bot.send((reply) => {
      this.latenciesMs.push(performance.now() - dueMs);
      if (!reply.ok) this.refusals.push(reply);
    });
  }
}
