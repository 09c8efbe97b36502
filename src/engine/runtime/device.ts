import { existsSync } from 'node:fs';
import { messageOf } from '../../core/errors';
import { range } from '../../core/math';
import type { Device } from '../../core/run/request';
import type { Provider } from './session';
import { agree, randomFeed, runTrial, type Trial } from './trials';

const ADVICE = {
  webgpu: 'It needs a Vulkan, Metal or Direct3D 12 driver; on Linux, also libvulkan1.',
  cuda:
    'It needs Linux on x64, CUDA and cuDNN, and the two libonnxruntime_providers libraries that `npm install onnxruntime-node` ' +
    `downloads, copied beside libonnxruntime.so.1 under ${__dirname}. docs/performance.md has the steps.`,
};

/** A small round comes first, so that a slow driver fails soon. It may lose to the CPU by a GPU's latency. */
const ROUNDS = [
  { side: 256, latencyMs: 15 },
  { side: 1024, latencyMs: 0 },
];

/** Multiplies a random matrix by itself four times over. */
const products = (side: number): Trial => ({
  x: randomFeed([side, side], 1.5 / Math.sqrt(side)),
  build: (graph, x) => range(4).reduce((y) => graph.op('Tanh', [graph.op('MatMul', [y, x])]), x),
});

/** onnxruntime does not name its adapter. A software driver shows by being slower than the CPU that it runs on. */
export async function gpuIsWorthUsing(): Promise<boolean> {
  for (const { side, latencyMs } of ROUNDS) {
    const gpu = await runTrial('webgpu', products(side));
    const cpu = await runTrial('cpu', products(side));
    if (!agree(gpu.y, cpu.y, 1e-4) || gpu.ms > cpu.ms + latencyMs) return false;
  }
  return true;
}

/** Without one of these, Linux has only software drivers, which are slow even to load. */
const GPU_DEVICE_FILES = ['/dev/dri', '/dev/nvidiactl', '/dev/dxg'];

let automatic: Promise<Provider> | undefined;

export async function chooseProvider(device: Device): Promise<Provider> {
  if (device === 'cpu') return device;
  if (device === 'auto') {
    if (process.platform === 'linux' && !GPU_DEVICE_FILES.some(existsSync)) return 'cpu';
    return (automatic ??= gpuIsWorthUsing().then(
      (worth) => (worth ? 'webgpu' : 'cpu'),
      () => 'cpu',
    ));
  }
  // If the runtime itself cannot load, that is the error to report.
  await runTrial('cpu', products(1));
  await runTrial(device, products(1)).catch((error: unknown) => {
    throw new Error(`The device ${device} could not start. ${ADVICE[device]} (${messageOf(error).split('\n')[0]})`);
  });
  return device;
}
