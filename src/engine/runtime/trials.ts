// Tiny graphs that show what a device really computes.
import { seededRandom } from '../../core/math';
import type { Precision } from '../../core/run/request';
import { sizeOf } from '../checkpoint/weight';
import { fullAttention } from '../graph/attention';
import { buildGraph, type Graph, type Target, type Value } from '../graph/graph';
import { Session, type Feed, type Provider } from './session';

export interface Trial {
  x: Feed;
  build: (graph: Graph, x: Value) => Value;
}

/** Uniform in ±`size`. */
export function randomFeed(shape: number[], size: number): Feed {
  const random = seededRandom(1);
  return { data: new Float32Array(sizeOf(shape)).map(() => size * (2 * random() - 1)), shape };
}

/** The first run compiles the shaders, so the second is timed. */
export async function runTrial(provider: Provider, { x, build }: Trial): Promise<{ y: Float32Array; ms: number }> {
  const { model } = buildGraph({ precision: 'float32', gpu: false }, (graph) =>
    graph.output('y', build(graph, graph.input('x'))),
  );
  const session = await Session.open(model, { provider });
  try {
    await session.run({ x });
    const start = performance.now();
    return { y: (await session.run({ x })).floats('y'), ms: performance.now() - start };
  } finally {
    await session.release();
  }
}

export function agree(a: Float32Array, b: Float32Array, tolerance: number): boolean {
  return a.every((value, i) => Math.abs(value - b[i]) <= tolerance);
}

/** x64 without VNNI adds pairs of unsigned-by-signed products in 16 bits, which the largest ones overflow. */
async function signedProductsSaturate(): Promise<boolean> {
  const side = 64;
  const { y } = await runTrial('cpu', {
    x: { data: new Float32Array(2 * side).fill(255), shape: [2, side] },
    build(graph, x) {
      const weights = graph.constant('weights', 'int8', [side, side], () => new Int8Array(side * side).fill(127));
      return graph.op('ms.MatMulIntegerToFloat', [graph.cast(x, 'uint8'), weights, graph.scalar(1), graph.scalar(1)]);
    },
  });
  return y.some((sum) => sum !== 255 * 127 * side);
}

async function matchesCpu(provider: Provider, trial: Trial, tolerance: number): Promise<boolean> {
  const { y } = await runTrial('cpu', trial);
  return runTrial(provider, trial).then(
    (result) => agree(result.y, y, tolerance),
    () => false,
  );
}

/** How to build graphs for a device. */
export async function targetFor(provider: Provider, precision: Precision): Promise<Target> {
  if (provider === 'cpu') return { precision, gpu: false, unsignedWeights: await signedProductsSaturate() };
  const x = randomFeed([1, 200, 128], 1);
  const attention: Trial['build'] = (graph, x) => fullAttention(graph, [x, x, x], 2, 128);
  const halves: Trial['build'] = (graph, x) => graph.cast(graph.op('Tanh', [graph.cast(x, 'float16')]), 'float32');
  return {
    precision,
    gpu: true,
    plainAttention: !(await matchesCpu(provider, { x, build: attention }, 1e-4)),
    float16: precision !== 'float32' && (await matchesCpu(provider, { x, build: halves }, 1e-2)),
  };
}
