import { html, nothing } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import type { Host } from '../../core/inspector/protocol';
import { argmax } from '../../core/math';
import { compareRuns, type Comparison, type Pair, type TokenChange } from '../../core/run/compare';
import type { Run } from '../../core/run/run';
import { button } from '../parts/controls';
import { PageElement } from '../parts/element';
import { taskStatus } from '../parts/progress';
import { Task } from '../parts/task';
import { revealWord } from '../parts/words';
import { fixedAnswer, type Change } from './fixed-answer';
import { objectChanges, sides } from './sides';

/** Two runs side by side, and below them the earlier answer, token by token, under both. */
@customElement('pl-comparison')
export class ComparisonView extends PageElement {
  @property({ attribute: false }) baseline!: Run;
  @property({ attribute: false }) run!: Run;
  @property({ attribute: false }) engine?: Host;
  @state() private token = 0;
  @state() private change: Change = 'probability';

  private comparison!: Comparison;
  private scoring!: Task<void>;
  private fixed?: { runs: Pair<Run>; tokens: TokenChange[] };

  protected override willUpdate(changed: Map<string, unknown>): void {
    if (!changed.has('baseline') && !changed.has('run')) return;
    this.comparison = compareRuns(this.baseline, this.run);
    this.scoring = new Task(() => this.requestUpdate());
    this.fix({ before: this.baseline, after: this.run }, this.comparison);
  }

  private fix(runs: Pair<Run>, { tokens }: Comparison): void {
    this.fixed = tokens?.length ? { runs, tokens } : undefined;
    // Start at the riskiest object, or else where the probability moved most.
    const interest = tokens?.map(({ mention, probability: { before, after } }) =>
      mention ? 1 + mention.before.risk : Math.abs(after - before),
    );
    this.token = argmax(interest ?? []);
  }

  private score(engine: Host): void {
    const { scoring } = this;
    void scoring.start('baseline', async () => {
      const { before, after } = await engine.scoreBaseline();
      if (scoring === this.scoring) this.fix({ before, after }, compareRuns(before, after));
    });
  }

  protected override onKey({ key }: KeyboardEvent): boolean {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (!step || !this.fixed?.tokens[this.token + step]) return false;
    revealWord(this, (this.token += step));
    return true;
  }

  protected override render() {
    const { baseline: before, run: after, comparison, fixed, token, change } = this;
    const choose = (chosen: { token?: number; change?: Change }) => Object.assign(this, chosen);
    return html`${sides({ before, after }, comparison)} ${objectChanges({ before, after }, comparison)}
    ${fixed ? fixedAnswer({ ...fixed, token, change, choose }) : this.offer()}`;
  }

  private offer() {
    const { engine, scoring } = this;
    if (!engine || this.baseline.tokens.length === 0) return nothing;
    const score = () => this.score(engine);
    return html`<section class="offer action">
      <div class="pane-bar"><h2 class="heading">Token by token</h2></div>
      <p class="muted">
        Give the earlier answer to the later prompt and model, to see how each token’s probability, risk and map
        changed.
      </p>
      ${scoring.pending || scoring.error ? taskStatus(scoring, 'Scoring', { cancel: () => engine.cancel(), retry: score }) : button('Score the earlier answer', score, { primary: true })}
    </section>`;
  }
}
