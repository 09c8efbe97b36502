import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { imageCase, toRequest } from '../../../src/engine/input/request';

describe('An image URL', () => {
  let requests: string[];
  let origin: string;
  const server = createServer(({ url }, response) => {
    requests.push(url);
    if (url.startsWith('/a.jpg')) response.end('pixels');
    else if (url === '/moved') response.writeHead(302, { location: '/a.jpg' }).end();
    else if (url === '/loop') response.writeHead(302, { location: '/loop' }).end();
    else if (url === '/huge') response.writeHead(200, { 'content-length': 1e9 }).write('x');
    else response.writeHead(404).end();
  });
  before(async () => {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    origin = `http://127.0.0.1:${(server.address() as any).port}`;
  });
  beforeEach(() => (requests = []));
  after(() => server.close().closeAllConnections());

  const load = (path, allowUrl?) => toRequest(imageCase([origin + path]), { root: '.', allowUrl });

  it('is not fetched without consent', async () => {
    await assert.rejects(load('/a.jpg'), /not allowed/);
    await assert.rejects(
      load('/a.jpg', async () => false),
      /not allowed/,
    );
    assert.deepEqual(requests, []);
  });

  it('is stored without its token', async () => {
    const request = await load('/a.jpg?token=secret', () => true);
    assert.deepEqual([request.images[0].source, `${request.images[0].bytes}`], [`${origin}/a.jpg`, 'pixels']);
    assert.doesNotMatch(JSON.stringify(request), /secret/);
    assert.deepEqual(requests, ['/a.jpg?token=secret']);
  });

  it('needs consent again for a redirect', async () => {
    await assert.rejects(
      load('/moved', ({ pathname }) => pathname === '/moved'),
      /a.jpg: fetching it was not allowed/,
    );
    assert.deepEqual(requests, ['/moved']);
    assert.equal(`${(await load('/moved', () => true)).images[0].bytes}`, 'pixels');
  });

  it('fails with the cause', async () => {
    for (const [path, message] of Object.entries({
      '/gone': /answered 404/,
      '/loop': /redirects/,
      '/huge': /limit of 256 MB/,
    }))
      await assert.rejects(
        load(path, () => true),
        { name: 'InputError', message },
      );
  });
});
