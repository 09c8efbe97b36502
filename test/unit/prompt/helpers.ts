import assert from 'node:assert/strict';
import { parsePrompt, problemsOf } from '../../../src/core/prompt/parse';

/** A case's messages as `role: text`, with each image as `<target>`. */
export const transcript = ({ messages, images }) =>
  messages.map(
    ({ role, parts }) =>
      `${role}: ${parts.map((part) => (part.type === 'text' ? part.text : `<${images[part.image].target}>`)).join('')}`,
  );

/** The cases of a text that has no error. */
export function casesOf(text, name = 'a.prompty', options = {}) {
  const prompt = parsePrompt(text, name, options);
  assert.deepEqual(
    problemsOf(prompt).filter(({ severity }) => severity === 'error'),
    [],
  );
  return prompt.cases;
}

export const said = (text, name?, options?) => transcript(casesOf(text, name, options)[0]);

export function textAt(text, { start, end }) {
  const offset = ({ line, character }) =>
    text.split('\n').slice(0, line).join('\n').length + Math.sign(line) + character;
  return text.slice(offset(start), offset(end));
}

/** The first problem, with the text that it marks. */
export function problemIn(text, name = 'a.prompty', options = {}) {
  const [problem] = problemsOf(parsePrompt(text, name, options));
  assert.ok(problem, 'expected a problem');
  return { ...problem, marked: textAt(text, problem.range) };
}

export const PHOTO = 'inputs:\n  photo: { kind: image, default: a.jpg }';
export const prompty = (body, matter = '') => `---\n${PHOTO}\n${matter}\n---\n${body}`;
