import './parts/base.css';
import { render } from 'preact';
import { Room } from './room/room.js';
import { App } from './shell/app.js';

try {
  render(<App room={new Room()} />, document.body);
} catch (error) {
  if (!(error instanceof DOMException && error.name === 'SecurityError')) throw error;
  render(
    <main class="panel empty">
      Cutcard keeps your seeds and receipts in this browser. Allow this site to store data, and reload.
    </main>,
    document.body,
  );
}
