import { toFloat16 } from '../../core/float16';
import { range } from '../../core/math';
import { rowsOf, sizeOf, type Module, type Weight } from '../checkpoint/weight';
import type { Graph, Value } from './graph';
import { stepOf, toLevels, zeroOf } from './levels';
import { BLOCK, padRows, quantiseBlocks, quantiseRows, rotate, ROTATION, transposeInto } from './quantise';

/** Larger weights are split by output, so that each part fits WebGPU's 128 MiB buffers even in float32. */
const MAX_PART_SIZE = 30_000_000;

/** Prepares `x` ([batch, tokens, inputs]) once, and returns the product with any weight of that many inputs. */
type Kernel = (graph: Graph, x: Value, inputs: number) => (weight: Weight) => Value;

const exactKernel: Kernel = (graph, x, inputs) => (weight) => {
  const [outputs] = weight.shape;
  const [transposed] = graph.store([{ type: 'float32', shape: [inputs, outputs] }], () => [
    transposeInto(new Float32Array(inputs * outputs), weight.read(), outputs),
  ]);
  return graph.op('MatMul', [x, transposed]);
};

/**
 * 8-bit weights times 8-bit activations, with one scale a token and one an output.
 *
 * Both sides are first turned by the same Hadamard matrix. That leaves the product as it was, and spreads out the few
 * huge activations that would otherwise take all the levels. Integer sums are exact, so a token's result does not
 * depend on what else is in the batch.
 */
const integerKernel: Kernel = (graph, x, inputs) => {
  const width = Math.ceil(inputs / ROTATION) * ROTATION;
  const padded = width === inputs ? x : graph.op('Pad', [x, graph.ints([0, 0, 0, 0, 0, width - inputs])]);
  const hadamard = graph.constant('hadamard', 'float32', [ROTATION, ROTATION], () =>
    rotate(Float32Array.from(range(ROTATION ** 2), (i) => Number(i % (ROTATION + 1) === 0))),
  );
  const turned = graph.reshape(graph.op('MatMul', [graph.reshape(padded, [0, 0, -1, ROTATION]), hadamard]), [0, 0, -1]);
  const { levels, largest } = toLevels(graph, turned, [-1]);

  return (weight) => {
    const [outputs] = weight.shape;
    const { unsignedWeights } = graph.target;
    const [weightLevels, scales] = graph.store(
      [
        { type: unsignedWeights ? 'uint8' : 'int8', shape: [width, outputs] },
        { type: 'float32', shape: [outputs] },
      ],
      () => quantiseRows(rotate(padRows(weight.read(), outputs, width)), outputs, unsignedWeights ? 128 : 0),
    );
    const zeros = [zeroOf(graph), ...(unsignedWeights ? [zeroOf(graph)] : [])];
    const sums = graph.op('ms.MatMulIntegerToFloat', [levels, weightLevels, stepOf(graph), scales, ...zeros]);
    return graph.op('Mul', [sums, largest]);
  };
};

/** Weights in blocks of 4 or 8 bits: the only quantised product that GPUs have. */
const blockKernel: Kernel = (graph, x, inputs) => {
  const { precision, gpu, float16 } = graph.target;
  const bits = precision === 'int4' ? 4 : 8;
  const blocks = Math.ceil(inputs / BLOCK);
  const activations = float16 ? graph.cast(x, 'float16') : x;
  // Level 4 computes in 8 bits, without which a CPU is many times slower.
  const attributes = { K: inputs, bits, block_size: BLOCK, accuracy_level: gpu ? 0 : 4 };

  return (weight) => {
    const [outputs] = weight.shape;
    const stored = graph.store(
      [
        { type: 'uint8', shape: [outputs, blocks, (BLOCK * bits) / 8] },
        { type: float16 ? 'float16' : 'float32', shape: [outputs, blocks] },
      ],
      () => {
        const [levels, scales] = quantiseBlocks(padRows(weight.read(), outputs, blocks * BLOCK), bits);
        return [levels, float16 ? toFloat16(scales) : scales];
      },
    );
    const y = graph.op('ms.MatMulNBits', [activations, ...stored], { ...attributes, N: outputs });
    return float16 ? graph.cast(y, 'float32') : y;
  };
};

function kernelFor({ target }: Graph): Kernel {
  if (target.precision === 'float32') return exactKernel;
  return target.precision === 'int8' && !target.gpu ? integerKernel : blockKernel;
}

/** Several linear layers on one input, [batch, tokens, inputs], at the graph's precision. */
export function linears(graph: Graph, x: Value, modules: Module[], kernel = kernelFor(graph)): Value[] {
  const inputs = sizeOf(modules[0].weight.shape.slice(1));
  const times = kernel(graph, x, inputs);
  const partRows = Math.floor(MAX_PART_SIZE / inputs / 16) * 16;
  return modules.map(({ weight, bias }) => {
    const [outputs] = weight.shape;
    const parts = range(Math.ceil(outputs / partRows)).map((part) =>
      times(rowsOf(weight, part * partRows, Math.min(partRows, outputs - part * partRows))),
    );
    const y = graph.concat(parts, -1);
    return bias ? graph.op('Add', [y, graph.weight(bias)]) : y;
  });
}

export function linear(graph: Graph, x: Value, module: Module): Value {
  return linears(graph, x, [module])[0];
}

/** A linear layer that stays in float32 at every precision, for small layers that all else depends on. */
export function exactLinear(graph: Graph, x: Value, module: Module): Value {
  return linears(graph, x, [module], exactKernel)[0];
}
