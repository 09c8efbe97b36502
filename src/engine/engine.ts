import type { RunOptions } from '../core/run/progress';
import type { Request } from '../core/run/request';
import type { ModelInfo, Rows, Run } from '../core/run/run';
import type { ObservedRun } from './protocol';

export interface EngineState {
  status: 'stopped' | 'idle' | 'busy';
  model?: ModelInfo;
  /** The child's resident memory. */
  memoryBytes?: number;
}

export interface EngineOptions {
  /** A `node` to run the child with, in place of this process's executable. */
  nodePath?: string;
  /** The child exits after this long without work. */
  idleMs?: number;
  onState?: (state: EngineState) => void;
}

/** How many runs a batch should keep in flight. */
export const BATCH_SIZE = 16;

/** The parent's handle on the child process. Runs that are in flight together are decoded together. */
export declare class Engine {
  constructor(options?: EngineOptions);
  run(request: Request, options?: RunOptions): Promise<Run>;
  observe(request: Request, options?: RunOptions): Promise<ObservedRun>;
  /** Every head's attention at a token of the request's `answer`: [layers, heads, P] for each row. */
  heads(request: Request, token: number, options?: RunOptions): Promise<Rows<Float32Array>>;
  /** Ends the child. A later call starts another. */
  stop(): Promise<void>;
}
