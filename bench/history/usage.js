// Loaded into a measured command, to print what all its threads used.
import { isMainThread } from 'node:worker_threads';

if (isMainThread) process.on('exit', () => console.error(JSON.stringify(process.resourceUsage())));
