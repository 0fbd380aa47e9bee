import { IoAdapter } from '@nestjs/platform-socket.io';

/** `Connections` and `CommandRouter` see to both, so Nest need keep nothing for each connection. */
export class RoutedAdapter extends IoAdapter {
  override bindMessageHandlers = (): undefined => undefined;
  override bindClientDisconnect = (): undefined => undefined;
}
