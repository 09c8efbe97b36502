import assert from 'node:assert/strict';
import { readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { problemsOf } from '../../../src/core/prompt/parse';
import { readPrompt } from '../../../src/engine/input/cases';
import { openInput } from '../../../src/engine/input/inputs';
import { requestOf } from '../../../src/engine/input/repeat';
import { toRequest } from '../../../src/engine/input/request';
import { all, folderWith, storedRun } from '../../files';

const photo = readFileSync('samples/coffee.jpg');
const prompt = (target, matter = '') =>
  `---\ninputs:\n  photo: { kind: image, default: ${JSON.stringify(target)} }\n${matter}\n---\nuser:\n{{photo}}\nHi {{note | default("")}}`;

describe("A prompt's images", () => {
  const root = folderWith({
    'p/é a [1].jpg': photo,
    'p/set/2.JPG': 'rocket.jpg',
    'p/set/10.jpg': photo,
    'p/set/._2.jpg': '',
    'p/set/notes.txt': '',
  });
  const read = (text) => readPrompt(join(root, 'p/a.prompty'), { root, text });

  it('are the same bytes as a path, a file: URL, a data: URL or base64', async () => {
    const path = join(root, 'p/é a [1].jpg');
    const base64 = photo.toString('base64');
    const paths = [
      'é a [1].jpg',
      '..\\p\\é a [1].jpg',
      '%C3%A9%20a%20[1].jpg',
      path,
      pathToFileURL(path).href,
      'file://./é a [1].jpg',
    ];
    for (const target of [...paths, `data:image/jpeg;base64,${base64}`, base64.replace(/.{76}/g, '$&\n')]) {
      const { images } = await toRequest((await read(prompt(target))).cases[0], { root });
      assert.ok(photo.equals(images[0].bytes), target.slice(0, 40));
      assert.equal(images[0].source, paths.includes(target) ? 'p/é a [1].jpg' : 'inline image');
    }
  });

  it('make a case of each match of a pattern, in natural order', async () => {
    for (const pattern of ['./set/*.jpg', 'set/*', '../p/set/*', '.\\set\\*.jpg', join(root, 'p/set/*')]) {
      const { cases } = await read(prompt(pattern));
      assert.deepEqual(
        cases.map(({ name }) => name),
        ['set/2.JPG', 'set/10.jpg'],
        pattern,
      );
      assert.ok(photo.equals((await toRequest(cases[1], { root })).images[0].bytes));
    }
  });

  it('block the run, on their line, when they cannot be had', async () => {
    const faults = {
      'gone.jpg': /no such file/,
      'set/*.png': /matches no image/,
      set: /is a folder/,
      's3://b/a.jpg': /an image is a path/,
      'data:image/png;base64,iV…': /base64/,
    };
    for (const [target, message] of Object.entries(faults)) {
      const { cases } = await read(prompt(target));
      await assert.rejects(toRequest(cases[0], { root }), { name: 'InputError', message: /^p\/a\.prompty:3:34: / });
      await assert.rejects(toRequest(cases[0], { root }), message);
    }
  });
});

describe("A prompt's settings", () => {
  it("lie between the editor's and the flags, and their paths start at the file", async () => {
    const root = folderWith({ 'p/a.jpg': photo, 'p/tuned/config.json': '{}' });
    const text = prompt('a.jpg', 'metadata: { patchlight: { model: tuned, imageSize: 300, maxTokens: 3 } }');
    const { cases } = await readPrompt(join(root, 'p/a.prompty'), { root, text });
    const { settings } = await toRequest(cases[0], {
      root,
      defaults: { imageSize: 1, device: 'cpu' },
      overrides: { maxTokens: 7 },
    });
    assert.deepEqual(settings, {
      model: join(root, 'p/tuned'),
      precision: 'int8',
      device: 'cpu',
      imageSize: 300,
      maxTokens: 7,
    });
  });
});

describe('${file:}', () => {
  const outer = folderWith({
    'secret.txt': 'secret',
    'w/.env': 'secret',
    'w/note.txt': '\ufeffthere\r\n',
    'w/p/a.jpg': photo,
  });
  const root = join(outer, 'w');
  const read = (name) =>
    readPrompt(join(root, 'p/a.prompty'), { root, text: prompt('a.jpg', `  note: \${file:${name}}`) });

  it('reads from the workspace', async () => {
    assert.equal((await read('../note.txt')).cases[0].messages[0].parts[1].text, 'Hi there');
  });

  it('does not leave it, or read hidden files', async () => {
    symlinkSync(outer, join(root, 'p/link'), 'junction');
    for (const name of ['../../secret.txt', join(outer, 'secret.txt'), 'link/secret.txt', '../.env']) {
      const file = await read(name);
      assert.deepEqual(file.cases, []);
      assert.match(problemsOf(file)[0].message, /outside the workspace|hidden/);
    }
  });
});

describe('A log', () => {
  it('is read line by line, and a bad line costs only itself', async () => {
    const row = (image) => `${JSON.stringify({ image, prompt: 'Café?' })}\r\n`;
    const rows = [
      Buffer.from(row('a.jpg'), 'latin1'),
      Buffer.from(`${row('a.jpg')}\r\n{"cut\n${row('b.jpg')}${row('a.jpg').trim()}`),
    ];
    const root = folderWith({ 'a.jpg': photo, 'log.jsonl': Buffer.concat(rows) });
    const { count, cases } = await openInput(join(root, 'log.jsonl'), { root });
    const results = (await all(cases)).map((each) =>
      toRequest(each, { root }).then(
        ({ name }) => name,
        ({ message }) => message,
      ),
    );
    const expected = [
      /log.jsonl:1: is not UTF-8/,
      /^log.jsonl:2$/,
      /^log.jsonl:4:2: .*not valid JSON/,
      /^log.jsonl:5:10: b.jpg: no such/,
      /^log.jsonl:6$/,
    ];
    assert.equal(count, 5);
    for (const [i, pattern] of expected.entries()) assert.match(await results[i], pattern);
  });
});

describe('A saved run', () => {
  const run = storedRun();

  it('finds its image above the run file, and knows it by its hash', async () => {
    const [root, project] = [folderWith({ 'coffee.jpg': 'rocket.jpg' }), folderWith({ 'coffee.jpg': photo })];
    const path = join(project, 'runs/a.patchlight');
    const { images, answer } = await requestOf(run, path, { root });
    assert.deepEqual([photo.equals(images[0].bytes), answer], [true, 'A cup and two dogs.']);
    renameSync(join(project, 'coffee.jpg'), join(project, 'moved.jpg'));
    await assert.rejects(requestOf(run, path, { root }), /coffee.jpg is gone or has changed/);
  });

  it('finds an inline image in its prompt file', async () => {
    const root = folderWith();
    writeFileSync(join(root, 'a.prompty'), prompt(`data:image/jpeg;base64,${photo.toString('base64')}`));
    const inline = {
      ...run,
      request: { ...run.request, origin: { file: 'a.prompty' } },
      images: [{ ...run.images[0], source: 'inline image' }],
    };
    assert.ok(photo.equals((await requestOf(inline, undefined, { root })).images[0].bytes));
  });
});
