import { IoAdapter } from '@nestjs/platform-socket.io';

/** `CommandRouter` takes every message, so Nest need not keep streams for them on each connection. */
export class RoutedAdapter extends IoAdapter {
  override bindMessageHandlers(): void {
    // Nothing to bind.
  }
}
