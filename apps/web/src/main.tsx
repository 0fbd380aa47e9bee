import './parts/base.css';
import { render } from 'preact';
import { Room } from './room/room.js';
import { App } from './shell/app.js';

render(<App room={new Room()} />, document.body);
