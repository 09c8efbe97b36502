import assert from 'node:assert/strict';
import { join } from 'node:path';
import { labelLine } from '../../../src/core/detect/labels';
import { classWords, vocabularyOf } from '../../../src/study/datasets/chair';
import { COCO_WORDS } from '../../../src/study/datasets/coco-words';
import { readDataset } from '../../../src/study/datasets/read';
import { folderWith, storedRun } from '../../files';

async function read(path: string, options = {}) {
  const dataset = await readDataset(path, { task: 'captions', prompt: 'Describe.', ...options });
  return {
    ...dataset,
    examples: dataset.examples.map((make) => make()),
    problems: dataset.problems.map((error: any) => error.message),
  };
}
const lines = (...rows) => rows.map((row) => (typeof row === 'string' ? row : JSON.stringify(row))).join('\n');
const readLabels = (text: string, options = {}) => read(join(folderWith({ 'l.jsonl': text }), 'l.jsonl'), options);

describe("CHAIR's rules", () => {
  const classes = ['person', 'train', 'elephant', 'toilet', 'chair', 'dog', 'hot dog', 'orange', 'skis'];
  const vocabulary = vocabularyOf(classes, `${COCO_WORDS}\r\nchair,  Seat`);
  const named = (text) => classWords(text, vocabulary).map(({ category }) => category);

  it('map words and pairs to classes', () => {
    assert.deepEqual(named('Two Women on skis eat hot dogs near an orange seat and a cat.'), [
      'person',
      'skis',
      'hot dog',
      'orange',
      'chair',
    ]);
    assert.deepEqual(named('A baby elephant by the train tracks, and a passenger train.'), ['elephant', 'train']);
    assert.deepEqual(named('A toilet with its seat up.'), ['toilet']);
  });
});

describe('COCO data', () => {
  const instances = {
    images: [10, 9, 11].map((id) => ({ id, file_name: `${id}.jpg` })),
    categories: ['cat', 'Price_Tag', 'dog', 'cup'].map((name, id) => ({ id, name })),
    annotations: [
      [9, 0],
      [10, 1],
      [10, 2],
    ].map(([image_id, category_id]) => ({ image_id, category_id, bbox: [1, 2, 3, 4] })),
  };
  const folder = folderWith({
    'annotations/instances_val.json': `\uFEFF${JSON.stringify(instances)}`,
    'annotations/captions_val.json': JSON.stringify({ annotations: [{ image_id: 9, caption: 'A kitten and a mug.' }] }),
    'val/9.jpg': '-',
    'val/10.JPG': '-',
  });

  it('takes the truth from boxes and captions, in order of id', async () => {
    const { examples, imagesNotFound } = await read(folder);
    assert.deepEqual([examples.map(({ id }) => id), imagesNotFound], [['9', '10'], 1]);
    assert.deepEqual(examples[0].present, { cat: true, 'price tag': false, dog: false, cup: true });
    assert.deepEqual(examples[0].boxes, { cat: [{ x: 1, y: 2, width: 3, height: 4 }] });
  });

  it('asks about boxed and absent objects, each once, and the same every time', async () => {
    const { examples } = await read(folder, { task: 'pope' });
    assert.deepEqual(examples[0].cases.map(({ asks }) => asks).sort(), ['cat', 'dog', 'price tag']);
    assert.deepEqual(
      (await read(folder, { task: 'mixed' })).examples,
      (await read(folder, { task: 'mixed' })).examples,
    );
  });

  it('names what is wrong', async () => {
    await assert.rejects(read(folderWith()), /has no instances\*\.json/);
    await assert.rejects(read(folder, { images: folderWith() }), /none of its 3 images was found.*--images/);
    await assert.rejects(
      read(folderWith({ 'instances.json': '{"annotations":[],"images":3}' })),
      /instances\.json: images: /,
    );
  });
});

describe('POPE files', () => {
  it('are joined to images by their COCO number', async () => {
    const row = (id, text, label) => ({ image: `COCO_val2014_00000000000${id}.jpg`, text, label });
    const folder = folderWith({
      'pope.json': lines(
        row(1, 'Is there a dining table in the image?', 'yes'),
        row(1, 'Is there a skis in the image?', 'No'),
        row(2, 'Is there a dog in the image?', 'no'),
      ),
      'images/000000000001.jpg': '-',
    });
    const { examples, imagesNotFound } = await read(join(folder, 'pope.json'));
    assert.deepEqual([examples.length, examples[0].cases.length, imagesNotFound], [1, 2, 1]);
    assert.deepEqual(examples[0].present, { 'dining table': true, ski: false });
  });
});

describe('Labels', () => {
  it("merge the inspector's lines, of which the later wins", async () => {
    const run = storedRun();
    const [cup, dogs] = run.mentions;
    const { examples } = await readLabels(
      [
        labelLine(run, dogs, true, 'a.jpg'),
        labelLine(run, cup, true, './a.jpg'),
        labelLine(run, dogs, false, 'a.jpg'),
      ].join(''),
    );
    assert.deepEqual(
      examples.map(({ present, cases }) => [present, cases.map(({ answer }) => answer)]),
      [[{ dog: false, cup: true }, [run.answer]]],
    );
  });

  it('open the stored first version', async () => {
    const { examples, problems } = await read('test/fixtures/labels-v1.jsonl');
    assert.deepEqual([examples[0].present, examples[0].cases[0].spans, problems], [{ cup: true, dog: false }, [], []]);
  });

  it('are read as people save them', async () => {
    const { examples, problems } = await readLabels(
      '\uFEFF{"Image":"a.jpg","Present":[" Price  Tags"],"absent":null,"answer":""}\r\n\r\n',
    );
    assert.deepEqual(
      [examples[0].present, examples[0].cases, problems],
      [{ 'price tag': true }, [{ group: 'descriptions', prompt: 'Describe.' }], []],
    );
  });

  it('report each bad row by its line, and keep the rest', async () => {
    const good = { image: 'a.jpg', present: ['dog'] };
    const { examples, problems } = await readLabels(
      lines(
        '{"cut',
        { image: 'a.jpg' },
        { ...good, absent: ['dogs'] },
        { ...good, present: 'dog' },
        { ...good, version: 2 },
        `${JSON.stringify(good)}\r${JSON.stringify(good)}`,
        good,
      ),
    );
    assert.equal(examples.length, 1);
    const causes = [
      /:1: expected one whole JSON object/,
      /:2: lists no "present" or "absent"/,
      /:3: "dog" is both/,
      /:4: present: /,
      /:5: was made by a later/,
      /:6: lines end in CR alone/,
    ];
    causes.forEach((cause, i) => assert.match(problems[i], cause));
  });

  it('become questions with the pope task', async () => {
    const { examples } = await readLabels(lines({ image: 'a.jpg', present: ['apple'], absent: ['scissors'] }), {
      task: 'pope',
    });
    assert.deepEqual(
      examples[0].cases.map(({ prompt }) => prompt),
      ['Is there an apple in the image?', 'Are there scissors in the image?'],
    );
  });
});
