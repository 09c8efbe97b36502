import { availableParallelism } from 'node:os';

/** onnxruntime counts the host's cores by itself, which is too many inside a container or a Slurm task. */
export function threadCount(): number {
  return Number(process.env.PATCHLIGHT_THREADS) || availableParallelism();
}
