import type { Observation } from '../core/detect/observation';
import type { Run } from '../core/run/run';

/** A run with what its detector saw. */
export interface ObservedRun {
  run: Run;
  /** One for each of `run.mentions`. A repeated mention has its first mention's. */
  observations: Observation[];
}
