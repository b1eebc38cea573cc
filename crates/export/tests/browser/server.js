// Servers for the test's folder.
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { ROOT, at } from './inputs.js';

const TYPES = { '.js': 'text/javascript', '.html': 'text/html', '.svg': 'image/svg+xml' };

/** The address of a new server, which sends no CORS headers, and does not keep the process alive. */
export async function serve() {
  const server = http.createServer((request, response) => {
    const name = decodeURIComponent(new URL(request.url, 'http://localhost').pathname);
    const file = name.startsWith('/node_modules/') ? path.join(ROOT, name) : at(name), type = TYPES[path.extname(name)];
    fs.readFile(file, (error, bytes) => response.writeHead(error ? 404 : 200, type && { 'content-type': type }).end(bytes));
  });
  await new Promise((resolve) => server.unref().listen(0, '127.0.0.1', resolve));
  return `http://127.0.0.1:${server.address().port}`;
}
