import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import net from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

const HOST = '127.0.0.1';
const GO_SERVICES = ['order', 'promotion', 'product'];
const NODE_SERVICES = ['gateway', 'user'];
const root = fileURLToPath(new URL('..', import.meta.url));

/** Builds and starts all services. With SHOP_TRACE=FILE, they log their calls there. */
export async function startShop() {
  const tracing = Boolean(process.env.SHOP_TRACE);
  const names = [...GO_SERVICES, ...NODE_SERVICES];
  const bin = mkdtempSync(path.join(tmpdir(), 'shop-'));
  const children = [];

  async function shutDown() {
    await Promise.all(children.filter(isRunning).map(end));
    rmSync(bin, { recursive: true });
  }

  try {
    build(bin, tracing);
    const ports = await freePorts(names.length);
    const env = { ...process.env };
    names.forEach((name, index) => (env[`${name.toUpperCase()}_PORT`] = ports[index]));
    const options = { env, stdio: ['ignore', 'ignore', 'inherit'] };
    const preload = tracing ? ['--require', path.join(root, 'trace/preload.cjs')] : [];
    for (const name of GO_SERVICES) {
      children.push(spawn(path.join(bin, name), options));
    }
    for (const name of NODE_SERVICES) {
      const main = path.join(root, name, 'main.js');
      children.push(spawn(process.execPath, [...preload, main], options));
    }
    await Promise.all(names.map((name, index) => waitFor(name, children[index], ports[index])));

    const url = `http://${HOST}:${env.GATEWAY_PORT}`;
    return {
      url,
      async stop() {
        try {
          if (tracing) execFileSync(process.execPath, [path.join(root, 'trace/untested.js'), url]);
        } finally {
          await shutDown();
        }
      },
    };
  } catch (error) {
    await shutDown();
    throw error;
  }
}

function build(bin, tracing) {
  const tags = tracing ? ['-tags=trace'] : [];
  const packages = GO_SERVICES.map((name) => `./${name}`);
  execFileSync('go', ['build', ...tags, '-o', bin, ...packages], { cwd: root });
}

// All are held at once, so that no port comes up twice.
async function freePorts(count) {
  const servers = Array.from({ length: count }, () => net.createServer().listen(0, HOST));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

async function waitFor(name, child, port) {
  const deadline = Date.now() + 60_000;
  while (isRunning(child) && Date.now() < deadline) {
    const socket = net.connect(port, HOST);
    try {
      return await once(socket, 'connect');
    } catch {
      await sleep(50);
    } finally {
      socket.destroy();
    }
  }
  throw new Error(`${name} did not start`);
}

function isRunning(child) {
  return child.exitCode === null && child.signalCode === null;
}

function end(child) {
  child.kill();
  return once(child, 'exit');
}
