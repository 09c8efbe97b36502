import { sum } from '../math';
import { linearScore } from './classifiers';
import type { Stack } from './detector-file';
import { BLOCK_NAMES, type Block } from './features';
import type { Pushes } from './reasons';
import { sigmoid } from './statistics';

export function scoreStack(
  stack: Stack,
  features: Record<Block, Float32Array>,
  size: number,
): { risk: number; pushes: Pushes } {
  const pushes: Pushes = {};
  for (const block of BLOCK_NAMES) {
    const linear = stack.blocks[block];
    if (linear) pushes[block] = linearScore(linear, features[block]) + (linear.perSize ?? 0) * size;
  }
  return { risk: sigmoid(stack.bias + sum(Object.values(pushes))), pushes };
}
