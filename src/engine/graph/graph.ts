import { create, toBinary, type MessageInitShape } from '@bufbuild/protobuf';
import {
  AttributeProto_AttributeType as AttributeType,
  ModelProtoSchema,
  TensorProto_DataLocation as DataLocation,
  TensorProto_DataType as DataType,
  type AttributeProtoSchema,
  type NodeProtoSchema,
  type TensorProtoSchema,
} from 'onnx-buf';
import type { Precision } from '../../core/run/request';
import { WEIGHTS_FILE, type Convertible, type Stored } from '../checkpoint/converted';
import { sizeOf, type Weight } from '../checkpoint/weight';

/** A tensor's name in its graph. */
export type Value = string;

/** A number is an integer attribute. */
export type Attributes = Record<string, number | number[] | string | { float: number }>;

/** What a graph is built for: CPUs and GPUs have different 8-bit operators. */
export interface Target {
  precision: Precision;
  gpu: boolean;
  /** For processors on which products with signed 8-bit weights saturate. The results are the same. */
  unsignedWeights?: boolean;
  /** For drivers on which the fused attention operator gives wrong results, as Mesa's lavapipe does. */
  plainAttention?: boolean;
  /** Whether quantised products take float16 activations. */
  float16?: boolean;
}

const TYPES = {
  float32: { code: DataType.FLOAT, bytes: 4 },
  float16: { code: DataType.FLOAT16, bytes: 2 },
  int64: { code: DataType.INT64, bytes: 8 },
  int8: { code: DataType.INT8, bytes: 1 },
  uint8: { code: DataType.UINT8, bytes: 1 },
  bool: { code: DataType.BOOL, bytes: 1 },
};
type Type = keyof typeof TYPES;

const ALIGNMENT = 64;

/** Describes an ONNX model. No weight is read until `stored` is written out. */
export class Graph {
  private readonly stored: Stored[] = [];
  private storedBytes = 0;
  private readonly constants = new Map<string, Value>();
  private readonly outputNames = new Map<Value, string>();
  private names = 0;
  private readonly proto = {
    node: [] as MessageInitShape<typeof NodeProtoSchema>[],
    initializer: [] as MessageInitShape<typeof TensorProtoSchema>[],
    input: [] as ReturnType<typeof valueInfo>[],
    output: [] as ReturnType<typeof valueInfo>[],
  };

  constructor(readonly target: Target) {}

  input(name: string, type: Type = 'float32'): Value {
    this.proto.input.push(valueInfo(name, type));
    return name;
  }

  /** `value` is an operator's result. It is renamed, as an Identity would copy it. */
  output(name: string, value: Value, type: Type = 'float32'): void {
    this.outputNames.set(value, name);
    this.proto.output.push(valueInfo(name, type));
  }

  /** An operator with one output. `ms.` marks onnxruntime's own domain, and '' an omitted input. */
  op(type: string, inputs: Value[], attributes: Attributes = {}): Value {
    return this.ops(type, inputs, attributes, 1)[0];
  }

  ops(type: string, inputs: Value[], attributes: Attributes, outputs: number): Value[] {
    const output = Array.from({ length: outputs }, () => this.name());
    this.proto.node.push({
      opType: type.replace('ms.', ''),
      domain: type.startsWith('ms.') ? 'com.microsoft' : '',
      input: inputs,
      output,
      attribute: Object.entries(attributes).map(([name, value]) => attribute(name, value)),
    });
    return output;
  }

  /** In `shape`, 0 keeps an axis as it is. */
  reshape(x: Value, shape: number[]): Value {
    return this.op('Reshape', [x, this.target.gpu ? this.ints(shape) : this.hiddenInts(shape)]);
  }

  cast(x: Value, type: Type): Value {
    return this.op('Cast', [x], { to: TYPES[type].code });
  }

  transpose(x: Value, perm: number[]): Value {
    return this.op('Transpose', [x], { perm });
  }

  split(x: Value, sizes: number[], axis: number): Value[] {
    return this.ops('Split', [x, this.ints(sizes)], { axis }, sizes.length);
  }

  concat(parts: Value[], axis: number): Value {
    return parts.length === 1 ? parts[0] : this.op('Concat', parts, { axis });
  }

  ints(values: number[]): Value {
    return this.constant(`ints ${values.join()}`, 'int64', [values.length], () => BigInt64Array.from(values, BigInt));
  }

  scalar(value: number): Value {
    return this.constant(`scalar ${value}`, 'float32', [], () => Float32Array.of(value));
  }

  /** A small tensor inside the model, made once for each `key`. */
  constant(key: string, type: Type, shape: number[], produce: () => ArrayBufferView): Value {
    let name = this.constants.get(key);
    if (!name) {
      this.constants.set(key, (name = this.name()));
      this.proto.initializer.push({
        ...tensorInfo(name, type, shape),
        rawData: new Uint8Array(produce().buffer as ArrayBuffer),
      });
    }
    return name;
  }

  weight(weight: Weight): Value {
    return this.store([{ type: 'float32', shape: weight.shape }], () => [weight.read()])[0];
  }

  /** Tensors in the weights file. */
  store(tensors: { type: Type; shape: number[] }[], produce: Stored['produce']): Value[] {
    const offsets: number[] = [];
    this.stored.push({ offsets, produce });
    return tensors.map(({ type, shape }) => {
      const name = this.name();
      const offset = Math.ceil(this.storedBytes / ALIGNMENT) * ALIGNMENT;
      const length = sizeOf(shape) * TYPES[type].bytes;
      offsets.push(offset);
      this.storedBytes = offset + length;
      this.proto.initializer.push({
        ...tensorInfo(name, type, shape),
        dataLocation: DataLocation.EXTERNAL,
        externalData: Object.entries({ location: WEIGHTS_FILE, offset, length }).map(([key, value]) => ({
          key,
          value: String(value),
        })),
      });
      return name;
    });
  }

  finish(): Convertible {
    const opsetImport = [
      { domain: '', version: 23n },
      { domain: 'com.microsoft', version: 1n },
    ];
    const rename = (values: Value[] = []) => values.map((value) => this.outputNames.get(value) ?? value);
    const node = this.proto.node.map((each) => ({ ...each, input: rename(each.input), output: rename(each.output) }));
    const model = create(ModelProtoSchema, {
      irVersion: 11n,
      opsetImport,
      graph: { name: 'patchlight', ...this.proto, node },
    });
    return { model: toBinary(ModelProtoSchema, model), stored: this.stored, storedBytes: this.storedBytes };
  }

  /**
   * A constant that is also an input, so that onnxruntime infers nothing from it. Given half-known shapes, it compares
   * every tensor with every other for memory to share, which takes seconds and finds none.
   */
  private hiddenInts(values: number[]): Value {
    const key = `hidden ${values.join()}`;
    return (
      this.constants.get(key) ??
      this.input(
        this.constant(key, 'int64', [values.length], () => BigInt64Array.from(values, BigInt)),
        'int64',
      )
    );
  }

  private name(): Value {
    return `t${this.names++}`;
  }
}

function valueInfo(name: string, type: Type) {
  return { name, type: { value: { case: 'tensorType' as const, value: { elemType: TYPES[type].code } } } };
}

function tensorInfo(name: string, type: Type, shape: number[]) {
  return { name, dataType: TYPES[type].code, dims: shape.map(BigInt) };
}

function attribute(name: string, value: Attributes[string]): MessageInitShape<typeof AttributeProtoSchema> {
  if (typeof value === 'number') return { name, type: AttributeType.INT, i: BigInt(value) };
  if (typeof value === 'string') return { name, type: AttributeType.STRING, s: new TextEncoder().encode(value) };
  if (Array.isArray(value)) return { name, type: AttributeType.INTS, ints: value.map(BigInt) };
  return { name, type: AttributeType.FLOAT, f: value.float };
}

export function buildGraph(target: Target, build: (graph: Graph) => void): Convertible {
  const graph = new Graph(target);
  build(graph);
  return graph.finish();
}
