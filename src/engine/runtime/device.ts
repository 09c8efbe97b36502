import { messageOf } from '../../core/errors';
import { seededRandom } from '../../core/math';
import type { Device } from '../../core/run/request';
import { buildGraph, TYPES } from '../graph/graph';
import { Session, type Provider } from './session';

const ADVICE = {
  webgpu: 'It needs a Vulkan, Metal or Direct3D 12 driver; on Linux, also libvulkan1.',
  cuda:
    'It needs Linux on x64, CUDA and cuDNN, and the two libonnxruntime_providers libraries that `npm install onnxruntime-node` ' +
    `downloads, copied beside libonnxruntime.so.1 under ${__dirname}. docs/performance.md has the steps.`,
};

/** The side of the matrices that the self-check multiplies, a small round first, so that a slow driver fails soon. */
const ROUNDS = [
  { side: 128, allowance: 50 },
  { side: 1024, allowance: 0 },
];

/** Multiplies a random matrix by itself four times over. The first run compiles the shaders, and is not timed. */
async function trial(provider: Provider, side: number): Promise<{ values: Float32Array; ms: number }> {
  const { model } = buildGraph({ precision: 'float32', gpu: true }, (graph) => {
    const x = graph.input('x');
    graph.output(
      'y',
      [1, 2, 3, 4].reduce((y) => graph.op('Tanh', [graph.op('MatMul', [y, x])]), x),
    );
  });
  const session = await Session.open(model, { provider });
  try {
    const random = seededRandom(1);
    const x = {
      data: new Float32Array(side * side).map(() => (3 * (random() - 0.5)) / Math.sqrt(side)),
      shape: [side, side],
    };
    await session.run({ x });
    const start = performance.now();
    const values = (await session.run({ x })).floats('y');
    return { values, ms: performance.now() - start };
  } finally {
    await session.release();
  }
}

/** onnxruntime does not say which adapter it took. A software driver shows by being slower than the CPU that it runs on. */
async function gpuIsWorthUsing(): Promise<boolean> {
  for (const { side, allowance } of ROUNDS) {
    const gpu = await trial('webgpu', side);
    const cpu = await trial('cpu', side);
    const agrees = gpu.values.every((value, i) => Math.abs(value - cpu.values[i]) < 1e-4);
    if (!agrees || gpu.ms > cpu.ms + allowance) return false;
  }
  return true;
}

let automatic: Promise<Provider> | undefined;

export async function chooseProvider(device: Device): Promise<Provider> {
  if (device === 'cpu') return device;
  if (device === 'auto') {
    return (automatic ??= gpuIsWorthUsing().then(
      (worth) => (worth ? 'webgpu' : 'cpu'),
      () => 'cpu',
    ));
  }
  await trial('cpu', 1);
  await trial(device, 1).catch((error: unknown) => {
    throw new Error(`The device ${device} could not start. ${ADVICE[device]} (${messageOf(error).split('\n')[0]})`);
  });
  return device;
}

/** x64 without VNNI adds pairs of unsigned-by-signed products in 16 bits, which overflows. The largest ones show it. */
export async function signedProductsSaturate(): Promise<boolean> {
  const side = 64;
  const { model } = buildGraph({ precision: 'int8', gpu: false }, (graph) => {
    const levels = graph.op('Cast', [graph.input('x')], { to: TYPES.uint8.code });
    const weights = graph.constant('weights', 'int8', [side, side], () => new Int8Array(side * side).fill(127));
    graph.output('y', graph.op('ms.MatMulIntegerToFloat', [levels, weights, graph.scalar(1), graph.scalar(1)]));
  });
  const session = await Session.open(model, { provider: 'cpu' });
  const outputs = await session.run({ x: { data: new Float32Array(2 * side).fill(255), shape: [2, side] } });
  await session.release();
  return outputs.floats('y').some((sum) => sum !== 255 * 127 * side);
}
