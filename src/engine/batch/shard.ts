import { InputError } from '../../core/errors';

/** One of `count` equal parts of a batch. `index` is from 0. */
export interface Shard {
  index: number;
  count: number;
}

export const WHOLE: Shard = { index: 0, count: 1 };

/** Items are dealt out in turn, so no shard has to know how many there are. */
export const inShard = (item: number, { index, count }: Shard) => item % count === index;

/** Reads `I/N`, `auto` or `auto/N`. Shard N is shard 0, so counting from 0 and from 1 both cover a batch once. */
export function parseShard(text: string, env = process.env): Shard {
  const [, index, count] = /^(auto|\d+)(?:\/(0*[1-9]\d*))?$/.exec(text) ?? [];
  if (index === 'auto') return scheduledShard(env, Number(count));
  if (!(Number(index) <= Number(count)))
    throw new InputError(`--shard ${text}: expected I/N with I from 0 to N-1, or auto, or auto/N`);
  return { index: Number(index) % Number(count), count: Number(count) };
}

function scheduledShard(env: NodeJS.ProcessEnv, count: number): Shard {
  const task = parseInt(env.SLURM_ARRAY_TASK_ID ?? env.JOB_COMPLETION_INDEX ?? '');
  if (!(task >= 0))
    throw new InputError('--shard auto: this is neither a Slurm job array nor a Kubernetes indexed job');
  if (count) return { index: task % count, count };

  if (!env.SLURM_ARRAY_TASK_ID)
    throw new InputError('--shard auto: Kubernetes does not tell a pod the number of completions; write auto/N');
  const tasks = Number(env.SLURM_ARRAY_TASK_COUNT);
  const width = Number(env.SLURM_ARRAY_TASK_MAX) - Number(env.SLURM_ARRAY_TASK_MIN) + 1;
  if (!(tasks >= 1) || width > tasks)
    throw new InputError("--shard auto: the array's task ids are not one unbroken range; write auto/N");
  return { index: task % tasks, count: tasks };
}
