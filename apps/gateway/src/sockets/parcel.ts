import { textFrame } from './frames.js';

/** One message, encoded once for all its readers. */
export class Message {
  readonly alone = new Parcel(this);
  private encoded: Buffer | undefined;

  constructor(readonly text: string) {}

  get frame(): Buffer {
    return (this.encoded ??= textFrame(this.text));
  }
}

/**
 * Messages in a row. Connections that are owed the same ones in the same order get the same parcel, so a table's
 * news is put together once, however large its crowd.
 */
export class Parcel {
  private joined: Buffer | undefined;
  /** The parcel last made by adding to this one. */
  private longer: Parcel | undefined;

  constructor(
    private readonly last: Message,
    private readonly before?: Parcel,
  ) {}

  with(next: Message): Parcel {
    if (this.longer?.last !== next) this.longer = new Parcel(next, this);
    return this.longer;
  }

  withAll({ messages }: Parcel): Parcel {
    return messages.reduce<Parcel>((parcel, message) => parcel.with(message), this);
  }

  get messages(): Message[] {
    const messages = [this.last];
    for (let parcel = this.before; parcel; parcel = parcel.before) messages.push(parcel.last);
    return messages.reverse();
  }

  get frames(): Buffer {
    return (this.joined ??= this.before
      ? Buffer.concat(this.messages.map(({ frame }) => frame))
      : this.last.frame);
  }
}
