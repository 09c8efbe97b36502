import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { range } from '../../../src/core/math';
import { CheckpointFiles } from '../../../src/engine/checkpoint/files';
import { standardName } from '../../../src/engine/checkpoint/names';
import { Weights } from '../../../src/engine/checkpoint/weights';
import { familyOf } from '../../../src/engine/families/index';
import { buildGraph } from '../../../src/engine/graph/graph';
import { describeWithMetadata, METADATA, metadataOf, readJson } from '../../checkpoints/published';
import { shapesOf } from '../../checkpoints/tensors';

/** Each model's folders of metadata, then its layers, heads and key heads, and the tokens of a 640 x 480 photo. */
const PUBLISHED: [string[], number[]][] = [
  [['llava-hf--llava-1.5-7b-hf'], [32, 32, 32, 576]],
  [['Qwen--Qwen2.5-VL-3B-Instruct'], [36, 16, 2, 391]],
  [['Qwen--Qwen2.5-VL-7B-Instruct'], [28, 28, 4, 391]],
  [
    ['Qwen--Qwen3-VL-2B-Instruct', 'from-4B'],
    [28, 16, 8, 300],
  ],
  [
    ['OpenGVLab--InternVL2_5-1B', 'from-InternVL3'],
    [24, 14, 2, 3328],
  ],
  [
    ['OpenGVLab--InternVL2_5-8B', 'from-InternVL2-2B'],
    [32, 32, 8, 3328],
  ],
  [['OpenGVLab--InternVL3-1B-hf'], [24, 14, 2, 3328]],
  [['HuggingFaceTB--SmolVLM2-2.2B-Instruct'], [24, 32, 32, 1053]],
];

function publishedShapes(folder: string, config): Record<string, number[]> {
  const list = join(METADATA, folder, 'tensor-names.txt');
  if (existsSync(list)) {
    const rows = [...readFileSync(list, 'utf8').matchAll(/^(\S+)\t(.+)\t(\d+)$/gm)];
    return Object.fromEntries(
      rows.flatMap(([, name, shape, count]) =>
        range(Number(count)).map((i) => [name.replace('.N.', `.${i}.`), JSON.parse(shape)]),
      ),
    );
  }
  const shapes = shapesOf(config);
  assert.deepEqual(
    Object.keys(shapes).sort(),
    Object.keys(readJson(METADATA, folder, 'model.safetensors.index.json').weight_map).sort(),
  );
  return shapes;
}

function open([folder, ...more]: string[]) {
  const contents = metadataOf(...more.map((name) => join(folder, name)), folder);
  const files = new (class extends CheckpointFiles {
    has = (name: string) => name in contents;
    text = (name: string) => JSON.stringify(contents[name]);
  })(folder);
  const shapes = Object.entries(publishedShapes(folder, contents['config.json']));
  const weights = new Weights(
    folder,
    new Map(shapes.map(([name, shape]) => [standardName(name), { shape, read: assert.fail as any }])),
  );
  return { weights, family: familyOf(files).read({ files, weights, stamp: '' }) };
}

describeWithMetadata('published checkpoints, at their real size', () => {
  for (const [folders, expected] of PUBLISHED) {
    it(`${folders[0]}: its config is read, and every tensor is explained`, () => {
      const { weights, family } = open(folders);
      buildGraph({ precision: 'int8', gpu: false } as any, (graph) => family.buildVision(graph));
      weights.checkAllTaken();
      const { layers, heads, keyValueHeads } = family.decoder;
      const { tokens } = family.plan({ width: 640, height: 480 }, undefined).layout;
      assert.deepEqual([layers.length, heads, keyValueHeads, tokens], expected);
    });
  }

  it("LLaVA's map covers only the square that it sees, at any image size", () => {
    const { family } = open(PUBLISHED[0][0]);
    for (const imageSize of [undefined, 320]) {
      assert.deepEqual(family.plan({ width: 640, height: 480 }, imageSize).layout.seen, {
        x: 80,
        y: 0,
        width: 480,
        height: 480,
      });
    }
  });

  it('Qwen reads a 12-megapixel photo whole, unless an image size is set', () => {
    const { family } = open(PUBLISHED[1][0]);
    const tokens = [undefined, 1024, 9000].map(
      (edge) => family.plan({ width: 4000, height: 3000 }, edge).layout.tokens,
    );
    assert.deepEqual(tokens, [143 * 107, 37 * 27, 143 * 107]);
  });
});
