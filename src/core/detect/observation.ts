/**
 * What the model's insides show at one row. L is layers, H heads and P the patches of every image's grid.
 * Masses and entropies also count the overview's patches.
 */
export interface RowView {
  /** [L] */
  ads: Float32Array;
  /** [L] */
  cgc: Float32Array;
  /** [L, H]: each head's attention on the images. */
  mass: Float32Array;
  /** [L, H]: the entropy of that attention, renormalised, divided by the log of the patch count. */
  entropy: Float32Array;
  /** [L, H, P]: the log of each head's attention. */
  logAttention: Float32Array;
  /** [L, P] */
  similarity: Float32Array;
}

/** The model's own answer to "Is there a {object} in the image?", asked after the prompt's images. */
export interface SelfCheck {
  /** Yes minus no. */
  logit: number;
  /** At the object's last token in the question. */
  word: RowView;
  /** At the row that answers. */
  last: RowView;
}

/** Everything measured about one mention: what detectors and evidence maps are functions of. */
export interface Observation {
  pre: RowView;
  post: RowView;
  check: SelfCheck;
  /** [4, patches]: the word's log-probability when the overview's (or only tile's) states at 4 late layers are read out. */
  lens: Float32Array;
  /** The token's index in the answer, and the answer's length in tokens. */
  index: number;
  answerLength: number;
  logprob: number;
  /** Of the distribution that chose the token, in nats. */
  entropy: number;
  /** The best token's probability minus the second's. */
  margin: number;
}

/** All zeros, with one patch: enough to learn how many features a model gives. */
export function blankObservation({ layers, heads }: { layers: number; heads: number }): Observation {
  const [byLayer, byHead] = [new Float32Array(layers), new Float32Array(layers * heads)];
  const row = { ads: byLayer, cgc: byLayer, mass: byHead, entropy: byHead, logAttention: byHead, similarity: byLayer };
  const scalars = { index: 0, answerLength: 1, logprob: 0, entropy: 0, margin: 0 };
  return { pre: row, post: row, check: { logit: 0, word: row, last: row }, lens: new Float32Array(4), ...scalars };
}
