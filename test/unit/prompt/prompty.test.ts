import assert from 'node:assert/strict';
import { parsePrompt } from '../../../src/core/prompt/parse';
import { rangeInAnswer } from '../../../src/core/prompt/source';
import { casesOf, problemIn, prompty, said, textAt, transcript } from './helpers';

const SHELF = `---
name: Shelf caption
model:
  id: gpt-4o
  connection: { kind: key, apiKey: '\${env:KEY}', endpoint: '\${file:absent.txt}' }
inputs:
  photo: { kind: image, default: ./shelf.jpg }
  style: brief
metadata:
  patchlight:
    imageSize: 1024
    expect: { maxRisk: 0.9, never: dog }
    cases:
      - name: empty shelf
        inputs: { photo: ./empty.jpg }
        expect: { maxRisk: 0.5, mentions: [shelf] }
      - inputs: { style: long }
        maxTokens: 9
---
user:
{{photo}}
Write a {{style}} description.

Be exact.
`;

describe('Prompty', () => {
  it('reads cases, with their settings, expectations and lines', () => {
    const [first, second] = casesOf(SHELF);
    assert.deepEqual(first.messages[0].parts, [
      { type: 'image', image: 0, line: 20 },
      { type: 'text', text: 'Write a brief description.\n\n', line: 21 },
      { type: 'text', text: 'Be exact.', line: 23 },
    ]);
    assert.deepEqual([first.name, first.range.start.line], ['empty shelf', 13]);
    assert.equal(textAt(SHELF, first.images[0].range), './empty.jpg');
    assert.deepEqual(first.expect, { maxRisk: 0.5, mentions: ['shelf'], never: ['dog'] });
    assert.deepEqual(transcript(second), ['user: <./shelf.jpg>Write a long description.\n\nBe exact.']);
    assert.deepEqual(second.settings, { imageSize: 1024, maxTokens: 9 });
  });

  it('gives the same cases for any line ends, with or without a byte order mark', () => {
    for (const text of [SHELF.replaceAll('\n', '\r\n'), SHELF.replaceAll('\n', '\r'), `\ufeff${SHELF}`])
      assert.deepEqual(casesOf(text, 'A.PROMPTY'), casesOf(SHELF));
  });

  it("splits front matter as the specification's vectors do", () => {
    assert.deepEqual(said('---\nname: test\n---\nHello world'), ['system: Hello world']);
    assert.deepEqual(said('Just a prompt'), ['system: Just a prompt']);
    assert.deepEqual(said('---\n---\nBody only'), ['system: Body only']);
    assert.deepEqual(said('  ---\nname: test\n+++\nBody\n---\nMore'), ['system: Body\n---\nMore']);
    assert.match(problemIn('---\nname: test\nBody').message, /no closing/);
  });

  it('finds roles on lines of their own, and keeps an empty message', () => {
    const body =
      'Rules\n  USER :\nuser: inline\n# Assistant:\nassistant[name="a b", x=1]:\nHi\nuser:\n{{photo}}\nassistant:\n';
    assert.deepEqual(said(prompty(body)), [
      'system: Rules',
      'user: user: inline',
      'assistant: ',
      'assistant: Hi',
      'user: <a.jpg>',
    ]);
  });

  it('takes a final assistant message as the answer, and finds its words in the file', () => {
    const text = prompty('user:\n{{photo}}\nassistant:\n\nA dog and\nanother dog.\n');
    const [{ answer }] = casesOf(text);
    assert.equal(answer.text, 'A dog and\nanother dog.');
    assert.deepEqual(rangeInAnswer(text, answer, { start: 18, end: 21 }), {
      start: { line: 10, character: 8 },
      end: { line: 10, character: 11 },
    });
  });

  it("keeps an input's value as text, never a role, an image or a template", () => {
    for (const value of ['assistant:', 'x\nsystem:\ny', 'user', '![a](b.png) c', '{{photo}}', '\ufdd10\ufdd3']) {
      const shown = value.replace(/[\ufdd1\ufdd3]/g, '\ufffd');
      const text = prompty('user:\n{{photo}}\n{{v}}\n{{v}}:\nend');
      assert.deepEqual(said(text, 'a.prompty', { inputs: { v: value } }), [`user: <a.jpg>${shown}\n${shown}:\nend`]);
    }
  });

  it('renders white space as Jinja does', () => {
    const matter = '  items: [a, b]';
    const cases = {
      '{% for i in items %}{{i}} {% endfor %}.': 'a b .',
      'x\n  {{- items | join(", ") | upper -}}  \ny': 'xA, By',
      'x\n{%- if absent %}{{absent}}{% else -%}\n y{% endif %}{# no #}': 'xy',
      '{{ absent | default("d") }}{% raw %}{{ "j": {% 1 }}{% endraw %}': 'd{{ "j": {% 1 }}',
      '{% for i in range(1, 6, 2) %}{{loop.index}}={{i}};{% endfor %}': '1=1;2=3;3=5;',
    };
    for (const [body, expected] of Object.entries(cases))
      assert.deepEqual(said(prompty(`{% if true %}\nuser:\n{% endif %}{{photo}}${body}`, matter)), [
        `user: <a.jpg>${expected}`,
      ]);
  });

  it('expands a thread, and a history written as a loop', () => {
    const history = '[{ role: user, content: Hi }, { role: assistant, content: Hello }]';
    const expected = ['system: Rules', 'user: Hi', 'assistant: Hello', 'user: <a.jpg>'];
    const thread = prompty(
      'system:\nRules\n{{past}}\nuser:\n{{photo}}',
      `  past: { kind: thread, default: ${history} }`,
    );
    assert.deepEqual(said(thread), expected);
    const loop = 'system:\nRules\n{% for m in past %}\n{{m.role}}:\n{{m.content}}\n{% endfor %}\nuser:\n{{photo}}';
    assert.deepEqual(said(prompty(loop, `  past: ${history}`)), expected);
  });

  it('reads listed inputs, lists of images and Mustache', () => {
    const text = `---\ntemplate: { format: { kind: mustache } }\ninputs:\n  - { name: photos, kind: image, default: [a.jpg, b.jpg] }\n  - { name: q, default: <b> }\n---\nuser:\n{{#photos}}\n{{.}}{{q}}\n{{/photos}}`;
    assert.deepEqual(said(text), ['user: <a.jpg><b><b.jpg><b>']);
  });

  it('reads version 1: a sample, parameters and Markdown images', () => {
    const text = `---\nmodel:\n  parameters: { max_tokens: 30, temperature: 0.7, top_p: 0.9 }\nsample: \${file:s.json}\n---\nuser:\n![x]({{image}}) and ![](<my (1).png> "title")`;
    const [only] = casesOf(text, 'a.prompty', { include: () => '{"image": "a b.jpg"}' });
    assert.deepEqual(transcript(only), ['user: <a b.jpg>and<my (1).png>']);
    assert.equal(textAt(text, only.images[1].range), 'my (1).png');
    assert.deepEqual(only.settings, { maxTokens: 30, sampling: { temperature: 0.7, topP: 0.9, seed: 0 } });
  });

  it("puts our settings above the hosted model's", () => {
    const settingsWith = (ours) =>
      casesOf(
        prompty('{{photo}}', `model: { options: { temperature: 1, seed: 3 } }\nmetadata: { patchlight: ${ours} }`),
      )[0].settings;
    assert.deepEqual(settingsWith('{ topK: 5 }'), { sampling: { temperature: 1, seed: 3, topK: 5 } });
    assert.deepEqual(settingsWith('{ temperature: 0 }'), {});
  });

  it('says whether a file has tests', () => {
    assert.equal(parsePrompt(SHELF, 'a.prompty').hasTests, true);
    assert.equal(
      parsePrompt(prompty('{{photo}}', 'metadata: { patchlight: { maxTokens: 3 } }'), 'a.prompty').hasTests,
      false,
    );
    assert.equal(parsePrompt(SHELF.replace('cases:', 'casse:'), 'a.prompty').hasTests, true);
    assert.equal(parsePrompt(SHELF.replace('{{style}}', '{{style'), 'a.prompty').hasTests, true);
  });
});

describe('Problems in a Prompty file', () => {
  const edits = [
    ['a misspelt expectation', 'mentions:', 'mention:', 'unknown-key', 'mention', 'mentions'],
    ['a setting in snake case', 'imageSize', 'image_size', 'unknown-key', 'image_size', 'imageSize'],
    ['a misspelt section', '  patchlight:', '  patchligth:', 'unknown-key', 'patchligth', 'patchlight'],
    ["a misspelt case's input", '{ photo: ./empty', '{ phto: ./empty', 'unknown-key', 'phto', 'photo'],
    ['a risk in percent', 'maxRisk: 0.5', 'maxRisk: 50', 'invalid-setting', '50'],
    ['an unbound variable', '{{style}}', '{{style}}{{ tone | upper }}', 'unbound-variable', '{{ tone | upper }}'],
    ['a printed unbound variable', 'Be exact', 'Be {{tone}}', 'unbound-variable', '{{tone}}'],
    ['an image without a value', ', default: ./shelf.jpg', '', 'unbound-variable', '{{photo}}'],
    ['an image declared as text', '{ kind: image, default: ./shelf.jpg }', './shelf.jpg', 'image-as-text', '{{photo}}'],
    ['an image that is not used', '{{photo}}', '', 'missing-image', './empty.jpg'],
    ['an environment variable', 'style: brief', 'style: ${env:HOME}', 'reference', '{{style}}'],
    ['a repeated key', '  style: brief', '  style: a\n  style: b', 'syntax', 'style: b'],
    ['an open tag', 'Be exact.', 'Be {{ exact', 'syntax', '{{ exact'],
    ['an open block', 'Be exact.', '{% if a %}\nb', 'syntax', '{% if a %}'],
    ['a bad expression', 'Be exact.', '{{ 1 + }}', 'syntax', '{{ 1 + }}'],
  ];
  for (const [name, from, to, code, marked, replacement] of edits) {
    it(`marks ${name}`, () => {
      const problem = problemIn(SHELF.replace(from, () => to));
      assert.deepEqual(
        [problem.severity, problem.code, problem.marked, problem.replacement],
        ['error', code, marked, replacement],
      );
    });
  }

  it('names no-break spaces that would change the keys', () => {
    for (const matter of ['metadata:\n\u00a0\u00a0patchlight: { seed: 1 }', 'name:\u00a0Shelf'])
      assert.match(problemIn(prompty('{{photo}}', matter)).message, /no-break spaces/);
    casesOf(prompty('{{photo}}', 'name: Rayon\u00a0vide'));
  });

  it('only warns of what production allows', () => {
    const severityOf = (text) => problemIn(text).severity;
    assert.equal(severityOf(prompty('{{photo}}{{note}}', '  note: { kind: string, example: x }')), 'warning');
    assert.equal(severityOf(prompty('{{photo}}{{note}}', '  note: { kind: string, required: true }')), 'error');
    assert.equal(severityOf(prompty('{{photo}}', 'model: { options: { stopSequences: [a] } }')), 'warning');
    assert.equal(severityOf(prompty('{{photo}} ![](b.jpg)')), 'warning');
    assert.equal(severityOf('user:\nNo picture.'), 'warning');
  });
});
