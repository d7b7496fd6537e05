/** A static host that a test can watch, upset and stop. */

import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

import { test as base } from '@playwright/test';
import sirv from 'sirv';

import type { Release } from '../../www/src/download/store.ts';

export interface Logged {
  method: string;
  url: string;
  range: string | undefined;
}

type Answer = (response: ServerResponse, request: IncomingMessage) => unknown;

export class StaticHost {
  readonly log: Logged[] = [];
  /** Answers by path, in place of the files. */
  readonly answers = new Map<string, Answer>();
  readonly #mounts: [string, ReturnType<typeof sirv>][];
  readonly #server = createServer((request, response) => this.#answer(request, response));
  port = 0;

  /** Takes folders by the path that serves them, the deepest first. */
  constructor(folders: Record<string, string>) {
    this.#mounts = Object.entries(folders).map(([path, it]) => [path, sirv(it, { dev: true })]);
  }

  get origin(): string {
    return `http://127.0.0.1:${this.port}`;
  }

  async start(): Promise<void> {
    await once(this.#server.listen(this.port, '127.0.0.1'), 'listening');
    this.port = (this.#server.address() as AddressInfo).port;
  }

  stop(): void {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  put(path: string, body: string | Buffer, headers: Record<string, string> = {}): void {
    const type = path.endsWith('.js') ? 'text/javascript' : 'text/html; charset=utf-8';
    this.answers.set(path, (response) =>
      response.writeHead(200, { 'content-type': type, ...headers }).end(body),
    );
  }

  /** Answers the next request for `path` alone. */
  next(path: string, answer: Answer): void {
    this.answers.set(path, (...exchange) => (this.answers.delete(path), answer(...exchange)));
  }

  /** The Range header of each request for `path`, or "whole". */
  rangesOf(path: string): string[] {
    return this.log.filter(({ url }) => url === path).map(({ range }) => range ?? 'whole');
  }

  #answer(request: IncomingMessage, response: ServerResponse): void {
    const { method = '', url = '' } = request;
    this.log.push({ method, url, range: request.headers.range });
    response.setHeader('access-control-allow-origin', '*');
    const answer = this.answers.get(url.split('?')[0]!);
    const mount = this.#mounts.find(([path]) => url.startsWith(path));
    if (answer) answer(response, request);
    else if (!mount) response.writeHead(404).end();
    else mount[1](Object.assign(request, { url: url.slice(mount[0].length - 1) }), response);
  }
}

export const test = base.extend<{
  serve: (folders?: Record<string, string>) => Promise<StaticHost>;
}>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  serve: async ({}, use) => {
    const hosts: StaticHost[] = [];
    await use(async (folders = {}) => {
      const host = new StaticHost(folders);
      hosts.push(host);
      await host.start();
      return host;
    });
    for (const host of hosts) host.stop();
  },
});

export function builtRelease(): Release {
  return JSON.parse(readFileSync('www/dist/release.json', 'utf8')) as Release;
}

/** The built file whose name matches, with its path from the site's folder. */
export function builtFile(name: RegExp): { path: string; bytes: Buffer; sha256: string } {
  const { url, sha256 } = builtRelease().files.find(({ url }) => name.test(url))!;
  return { path: url, bytes: readFileSync(`www/dist/${url}`), sha256 };
}
