import assert from 'node:assert/strict';
import { parseShard } from '../../../src/engine/batch/shard';

const slurm = (id, min, max, count) => ({
  SLURM_ARRAY_TASK_ID: id,
  SLURM_ARRAY_TASK_MIN: min,
  SLURM_ARRAY_TASK_MAX: max,
  SLURM_ARRAY_TASK_COUNT: count,
});

describe('--shard', () => {
  it('covers a batch once, counting from 0 or from 1', () => {
    const indices = (texts) => texts.map((text) => parseShard(text, {}).index).sort();
    assert.deepEqual(indices(['0/3', '1/3', '2/3']), [0, 1, 2]);
    assert.deepEqual(indices(['1/3', '2/3', '3/3']), [0, 1, 2]);
  });

  it('reads Slurm and Kubernetes', () => {
    assert.deepEqual(parseShard('auto', slurm('2', '0', '3', '4')), { index: 2, count: 4 });
    assert.deepEqual(parseShard('auto', slurm('4', '1', '4', '4')), { index: 0, count: 4 });
    assert.deepEqual(parseShard('auto/8', slurm('5', '2', '5', '2')), { index: 5, count: 8 });
    assert.deepEqual(parseShard('auto/8', { JOB_COMPLETION_INDEX: '0' }), { index: 0, count: 8 });
  });

  it('refuses what would drop or repeat cases', () => {
    for (const text of ['4/3', '0/0', '2', '-1/2', 'a/b', 'auto'])
      assert.throws(() => parseShard(text, {}), { name: 'InputError' });
    assert.throws(() => parseShard('auto', slurm('2', '0', '6', '4')), /auto\/N/);
    assert.throws(() => parseShard('auto', { JOB_COMPLETION_INDEX: '1' }), /auto\/N/);
  });
});
