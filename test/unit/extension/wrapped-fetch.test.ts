import assert from 'node:assert/strict';
import { HubClient } from '../../../src/engine/checkpoint/hub-client';

describe('a download through a fetch that has lost its signal', () => {
  const real = globalThis.fetch;
  afterEach(() => (globalThis.fetch = real));

  it('is still cancelled, and its connection closed', async () => {
    let closed = false;
    const endless = new ReadableStream({
      start: (stream) => stream.enqueue(new Uint8Array(1)),
      cancel: () => void (closed = true),
    });
    globalThis.fetch = async () => new Response(endless);
    const controller = new AbortController();
    const { body } = await new HubClient('owner/model', controller.signal).read('main', 'model.safetensors', 0);
    await body.next();
    const waiting = body.next();
    controller.abort();
    await assert.rejects(waiting, { name: 'AbortError' });
    assert.ok(closed);
  });
});
