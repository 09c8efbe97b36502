import assert from 'node:assert/strict';
import { mean } from '../../../src/core/math';
import { buildGraph } from '../../../src/engine/graph/graph';
import { integerAttention } from '../../../src/engine/graph/integer-attention';
import { Session } from '../../../src/engine/runtime/session';
import { randomFeed, targetFor } from '../../../src/engine/runtime/trials';

describe('Attention in 8 bits', () => {
  const [heads, width] = [2, 128];
  const { data, shape } = randomFeed([1, 100, width], 1.5);
  // Each channel has a mean of its own, as in a real tower.
  const x = { data: (data as Float32Array).map((value, i) => value + Math.sin(i % width)), shape };

  async function attend(target) {
    const { model } = buildGraph(target, (graph) => {
      const input = graph.input('x');
      graph.output('y', integerAttention(graph, [input, input, input], heads, width));
    });
    const session = await Session.open(model, { provider: 'cpu' });
    return (await session.run({ x }).finally(() => session.release())).floats('y');
  }

  it('follows float32, and gives the same with unsigned levels', async () => {
    const target = await targetFor('cpu', 'int8');
    const [exact, rounded] = [await attend({ precision: 'float32' }), await attend(target)];
    const gap = mean(rounded.map((value, i) => Math.abs(value - exact[i])));
    assert.ok(gap > 0 && gap < 0.015, `the mean gap is ${gap}`);
    assert.deepEqual(await attend({ ...target, unsignedWeights: true }), rounded);
  });
});
