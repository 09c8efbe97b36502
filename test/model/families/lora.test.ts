import assert from 'node:assert/strict';
import { compareRuns, mapChange } from '../../../src/core/run/compare';
import expected from '../../fixtures/lora/expected.json';
import { assertParity } from '../engine';
import { useScratch } from './scratch';

const ADAPTER = 'test/fixtures/lora';

describe('A LoRA that PEFT trained on SmolVLM-256M', () => {
  const { run } = useScratch();

  it("gives PEFT's values, with its folder as the model", async () => {
    assertParity(await run({ model: ADAPTER, imageSize: 512 }), expected);
  });

  it('differs from the base model on one answer, in int8 too, and the two compare', async () => {
    const settings = { imageSize: 512, precision: 'int8', answer: expected.answer };
    const runs = { before: await run(settings), after: await run({ ...settings, adapter: ADAPTER }) };
    assert.notEqual(runs.before.model.fingerprint, runs.after.model.fingerprint);
    const [first, ...rest] = compareRuns(runs.before, runs.after).tokens!;
    assert.ok(first.probability.before < 0.01, `the base gives ${first.probability.before}`);
    assert.ok(Math.abs(first.probability.after - Math.exp(expected.tokens[0].logprob)) < 0.1);
    assert.ok(rest.some((token) => token.mapShift! > 0 && mapChange(runs, token)));
  });
});
