import type { Run, Token } from '../../core/run/run';
import type { Batch } from '../model/batch';
import type { Prediction } from '../model/head';
import type { Model } from '../model/model';
import { CHUNK } from '../model/prompt';
import type { Row } from '../model/sequence';
import { Transcript } from '../text/transcript';
import { chooser } from './choose';
import type { Job } from './job';
import type { Prepared } from './prepare';

export type Choice = Pick<Token, 'id' | 'logprob' | 'topId' | 'entropy' | 'alternatives'>;

/** An answer as it is generated or read. N tokens have N + 1 rows. */
export class Answer {
  readonly transcript: Transcript;
  readonly choices: Choice[] = [];
  readonly rows: Row[] = [];
  finish: Run['finish'] = 'given';
  /** The token whose row is still to be computed. */
  private pending: number;

  constructor(
    private readonly model: Model,
    private readonly prepared: Prepared,
    private readonly job: Job,
  ) {
    this.transcript = new Transcript(model.tokenizer);
    this.pending = prepared.sequence.prompt.ids.at(-1)!;
  }

  /** Scores the tokens that the request fixes, many in a step. */
  async readGiven(): Promise<void> {
    const { sequence, givenIds } = this.prepared;
    const fed = [this.pending, ...givenIds];
    // After a prefix, the last row is generation's to compute.
    if (this.job.request.answer === undefined) fed.pop();
    for (let first = 0; first < fed.length; first += CHUNK) {
      this.job.signal.throwIfAborted();
      const rows = await sequence.extend(fed.slice(first, first + CHUNK));
      this.rows.push(...rows);
      const predictions = await this.model.head.predict(
        rows.map(({ output }) => output),
        true,
      );
      givenIds.slice(first, first + rows.length).forEach((id, i) => this.add(id, predictions[i]));
    }
  }

  async generate(batch: Batch): Promise<void> {
    const { sequence, answerTokens } = this.prepared;
    const { stopIds, repetitionPenalty } = this.model.generation;
    const choose = chooser(this.job.request, repetitionPenalty, sequence.prompt.ids, this.transcript);
    for (;;) {
      const { row, prediction } = await batch.next(sequence, this.pending, !!choose);
      this.rows.push(row);
      const id = choose ? choose(prediction.logits) : prediction.topIds[0];
      this.finish = stopIds.includes(id) ? 'stop' : 'length';
      if (this.finish === 'stop' || this.choices.length >= answerTokens) return;
      this.add(id, prediction);
    }
  }

  private add(id: number, prediction: Prediction): void {
    const { topIds, entropy } = prediction;
    const alternatives = topIds.map((id) => ({ id, text: this.transcript.peek(id), logprob: prediction.logprob(id) }));
    this.choices.push({ id, logprob: prediction.logprob(id), topId: topIds[0], entropy, alternatives });
    this.pending = id;
    this.job.mark('firstTokenMs');
    this.job.report({ stage: 'token', text: this.transcript.push(id) });
  }
}
