import { LIMITS } from '../../limits';
import { overLimit } from '../source';

export class OverBudget extends Error {}

/** Bounds the work of rendering a file's cases, as a template may come from anyone. */
export class Budget {
  private steps = 0;

  spend(steps: number): void {
    if ((this.steps += steps) <= LIMITS.templateSteps) return;
    throw new OverBudget(overLimit('The template', LIMITS.templateSteps, 'steps'));
  }

  /** A hundred characters are a step. */
  spendOn(text: string): string {
    this.spend(1 + text.length / 100);
    return text;
  }
}
