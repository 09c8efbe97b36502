import assert from 'node:assert/strict';
import { checkExpectations, findPhrase } from '../../../src/core/run/expectations';
import { storedRun } from '../../files';

describe('Expectations', () => {
  const run = storedRun();
  const [cup, dog] = run.mentions;
  [cup.risk, dog.risk] = [0.5, 0.8];

  it('fail at the token that is at fault', () => {
    const failures = checkExpectations(run, { maxRisk: 0.5, mentions: ['cup', 'cat'], never: ['Dog', 'bowl'] });
    assert.deepEqual(
      failures.map(({ expectation, token }) => [expectation, token]),
      [
        ['maxRisk', dog.token],
        ['mentions', undefined],
        ['never', dog.token],
      ],
    );
    assert.deepEqual(checkExpectations(run, { maxRisk: 0.8, mentions: ['two dogs'] }), []);
  });

  it('never take an unchecked answer for a safe one', () => {
    const unchecked = { ...run, mentions: [], unchecked: 'Not English.' };
    assert.match(checkExpectations(unchecked, { maxRisk: 1 })[0].message, /Not English/);
  });

  it('match whole words, in any case and number, unless denied', () => {
    const found = (answer, phrase) => {
      const span = findPhrase({ ...run, answer, mentions: [] }, phrase);
      return span && answer.slice(span.start, span.end);
    };
    assert.equal(found('Two Price-tags hang there.', 'price tag'), 'Price-tags');
    assert.equal(found('The shelves are red.', 'shelf'), 'shelves');
    assert.equal(found("Two men and a dog's bowl.", 'man'), 'men');
    assert.equal(found("Two men and a dog's bowl.", 'dog'), 'dog');
    assert.equal(found('A cafe\u0301 sign.', 'café'), 'cafe\u0301');
    assert.equal(found('桌上有一只猫。', '猫'), '猫');
    assert.equal(found('A carpet and a scar.', 'car'), undefined);
    assert.equal(found('There are no cats or dogs.', 'dog'), undefined);
    assert.equal(found('No, it is not red.', 'no'), 'No');
    assert.equal(found('Anything.', 'any.+'), undefined);
  });
});
