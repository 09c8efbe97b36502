import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { detectorFor, trainingFree } from '../../../src/core/detect/detector';
import { readDetector } from '../../../src/core/detect/detector-file';
import { reasonsFor } from '../../../src/core/detect/reasons';
import { argmax, seededRandom, sum } from '../../../src/core/math';
import { IMAGES, MODEL, observationOf, recordOf } from '../study/synthetic';

describe('Detectors', () => {
  const file = { name: 'tiny.json', text: readFileSync('test/fixtures/detector-v1.json', 'utf8') };
  const context = { controls: recordOf(0).controls, images: IMAGES };
  const assess = (detector, invented, kind = 'object', images = IMAGES) =>
    detector.assess({ kind }, observationOf(invented, 6, seededRandom(3)), { ...context, images });

  it('open the stored first version, and tell invented from real', () => {
    const detector = detectorFor(MODEL, file);
    const [real, invented] = [assess(detector, false), assess(detector, true)];
    assert.deepEqual([real.flagged, invented.flagged, real.calibrated, detector.controls], [false, true, true, []]);
    assert.ok(invented.scores.paper > real.scores.paper);
    assert.match(invented.reasons.join(), /no patch/);
    assert.equal(argmax(real.evidence), 6);
    assert.ok(Math.abs(sum(real.evidence) - 1) < 1e-5);
  });

  it('are calibrated only for what they were measured on', () => {
    const detector = detectorFor(MODEL, file);
    assert.equal(assess(detectorFor({ ...MODEL, precision: 'float32' }, file), true).calibrated, true);
    for (const change of [{ fingerprint: 'tuned' }, { precision: 'int4' }]) {
      const other = detectorFor({ ...MODEL, ...change }, file);
      assert.deepEqual(
        [other.info.calibrated, assess(other, true).calibrated, assess(other, true).risk],
        [false, false, assess(detector, true).risk],
      );
    }
    const half = { ...IMAGES[0], grid: { rows: 2, cols: 4 } };
    for (const verdict of [
      assess(detector, true, 'span'),
      assess(detector, true, 'answer'),
      assess(detector, true, 'object', [half, half]),
    ])
      assert.equal(verdict.calibrated, false);
  });

  it('fall back to the training-free score, marked so', () => {
    const detector = detectorFor(MODEL);
    assert.deepEqual(
      [detector.info.name, detector.info.calibrated, assess(detector, true).calibrated],
      ['training-free', false, false],
    );
    assert.ok(assess(detector, true).risk > assess(detector, false).risk);
  });

  it('refuse a model that they do not fit, and a bad file', () => {
    assert.throws(
      () => detectorFor({ ...MODEL, id: 'big', layers: 5 }, file),
      /^InputError: tiny\.json: was trained for tiny .* does not fit big/,
    );
    const refuses = (text, message) =>
      assert.throws(() => detectorFor(MODEL, { name: 'x.json', text }), { name: 'InputError', message });
    const changed = (change) => JSON.stringify({ ...JSON.parse(file.text), ...change });
    refuses(file.text.slice(0, 500), /^x\.json: is not valid JSON/);
    refuses('null', /^x\.json: /);
    refuses(changed({ version: 2 }), /later Patchlight/);
    refuses(changed({ evidence: [1] }), /is damaged/);
    const stack = { calibrated: true, bias: 0, blocks: {}, paper: [[99, 0, 1, 1]] };
    refuses(changed({ stacks: { object: stack, answer: stack } }), /is damaged/);
  });

  it('without training, count little attention against a word, and much attention not for it', () => {
    const observation = observationOf(true, 6, seededRandom(3));
    const riskWith = (factor) => {
      const post = { ...observation.post, mass: observation.check.word.mass.map((mass) => factor * mass) };
      return trainingFree.assess({ kind: 'object' }, { ...observation, post }, context).risk;
    };
    assert.ok(riskWith(0.3) > riskWith(1));
    assert.equal(riskWith(3), riskWith(1));
  });

  it('give as reasons only the signals that pushed towards the verdict', () => {
    const pushes = { ads: 0.01, cgc: 1, selfCheck: 2, lens: -0.5 };
    assert.deepEqual(reasonsFor(pushes, true, -2), [
      'asked directly, the model says no (12% yes)',
      'no patch resembles it much (CGC)',
    ]);
    assert.deepEqual(reasonsFor(pushes, false, -2), ['a patch reads as this word in the late layers']);
  });

  it('ship valid, for both SmolVLM models and their fine-tunes', () => {
    const names = readdirSync('detectors').filter((name) => name.endsWith('.json'));
    assert.equal(names.length, 2);
    for (const name of names) {
      const { model, name: own }: any = readDetector(readFileSync(`detectors/${name}`, 'utf8'), name);
      const infoFor = (change) => detectorFor({ ...model, ...change }).info;
      assert.deepEqual(
        [
          infoFor({}).name,
          infoFor({}).calibrated,
          infoFor({ fingerprint: '' }).name,
          infoFor({ fingerprint: '' }).calibrated,
        ],
        [own, true, own, false],
      );
    }
  });
});
