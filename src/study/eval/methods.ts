/** Every scoring method, in the tables' order. A trained one is scored on five folds by image. */
export const METHODS = {
  detector: 'The detector',
  detectorPaper: "The detector's paper score",
  stacked: 'Stacked, trained here',
  boosted: "The paper's, boosted trees",
  forest: "The paper's, random forest",
  network: "The paper's, MLP",
  trainingFree: 'Training-free score',
  selfCheck: 'Self-check logit',
  cgc: 'CGC summary',
  ads: 'ADS summary',
  svar: 'SVAR',
  svarTrained: 'SVAR, trained',
  metaToken: 'MetaToken',
  internalConfidence: 'Internal confidence',
  negativeLogProbability: 'Negative log-probability',
  position: 'Position alone',
  classAlone: 'Class alone',
};

export const ABLATIONS = {
  stacked: METHODS.stacked,
  unseenClasses: 'Stacked, classes unseen in training',
  withoutAds: 'Stacked, without ADS',
  withoutCgc: 'Stacked, without CGC',
  withoutHeads: 'Stacked, without the heads',
  withoutLens: 'Stacked, without the lens',
  withoutConfidence: 'Stacked, without confidence',
  withoutSelfCheck: 'Stacked, without the self-check',
  bothSignals: 'Trees on ADS and CGC',
  cgcAlone: 'Trees on CGC alone',
  adsAlone: 'Trees on ADS alone',
};
